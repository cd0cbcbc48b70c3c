import { BUNDLES, type InstallEnvironment, SECOND_PART } from '../hosts/setup.ts';
import { encode } from '../store/format.ts';
import { NOTICES_FOLDER } from '../store/notices.ts';
import { DAMAGED_EXIT } from '../system/exit-codes.ts';
import { pathsOn } from '../system/platform.ts';
import { shellWord } from '../text/quoting.ts';

export const COMMANDS = ['session-continuity', 'sc', 'codex-continuity'];

const NO_NODE = 'Node.js was not found, so nothing is saved.';

/**
 * Tells the person, and exits 0. An asynchronous hook's output is not shown, so its message waits for the next
 * prompt. The hook for a briefing's second part leaves the telling to the first.
 */
const FAIL = `fail() {
  case " $flags " in
    *" ${SECOND_PART} "*) exit 0 ;;
    *" async "*) mkdir -p "$notices" && echo "${encode({ kind: 'problem', text: '$1' }).replaceAll('"', '\\"')}" > "$notices/\${CLAUDE_CODE_SESSION_ID:-unknown}" && exit 0 ;;
  esac
  echo "{\\"systemMessage\\":\\"session-continuity: $1\\"}"
  exit 0
}`;

/** Homebrew's path for Node has its version in it, and goes with an upgrade. Its `opt` link stays. */
const stableNode = (node: string): string =>
  node.replace(/\/Cellar\/(node(?:@\d+)?)\/[^/]+\/bin\/node$/, '/opt/$1/bin/node');

/** A batch file is read in the console's code page, so a home with an accent has to come from its variable. */
export function inBatch(path: string, home: string): string {
  const isInHome = path.toLowerCase().startsWith(`${home.toLowerCase()}\\`);
  return (isInHome ? '%USERPROFILE%' : '') + path.slice(isInHome ? home.length : 0).replaceAll('%', '%%');
}

type NodePlace = Pick<InstallEnvironment, 'node' | 'home'>;

/** Started by name, Node would be looked for in the working folder first. `$PATH:` looks in PATH alone. */
const withNodeInBatch = ({ node, home }: NodePlace, ...lines: string[]): string =>
  [
    '@echo off',
    'setlocal',
    `set "node=${inBatch(node, home)}"`,
    'if not exist "%node%" for %%p in (node.exe) do set "node=%%~$PATH:p"',
    ...lines,
    '',
  ].join('\r\n');

export const batchFile = (place: NodePlace, program: string): string =>
  withNodeInBatch(
    place,
    'if not defined node (echo session-continuity needs Node.js on PATH. 1>&2 & exit /b 1)',
    `"%node%" "${program}" %*`,
  );

const hookBatchFile = (place: NodePlace): string =>
  withNodeInBatch(
    place,
    `if not defined node if "%3"=="${SECOND_PART}" exit /b 0`,
    `if not defined node (echo {"systemMessage":"session-continuity: ${NO_NODE}"} & exit /b 0)`,
    '"%node%" "%~dp0dist\\launch.cjs" "%~dp0dist\\%1" %2 %3',
    `if "%3"=="${SECOND_PART}" exit /b 0`,
    'if errorlevel 1 echo {"systemMessage":"session-continuity: its hook failed. Install it again."}',
    'exit /b 0',
  );

/** The scripts that find Node: the one that installed us, or else the one on PATH. While all is well they start nothing else. */
export function launchersFor({
  platform,
  app,
  node,
  home = '',
}: Pick<InstallEnvironment, 'platform' | 'app' | 'node'> & { home?: string }): Record<string, string> {
  const dist = pathsOn(platform).join(app, 'dist');
  const head = `#!/bin/sh\nnode=${shellWord(stableNode(node))}`;
  const findNode = '[ -x "$node" ] || node=$(command -v node)';

  const scripts = {
    'bin/session-continuity': `${head}\n${findNode} || { echo 'session-continuity needs Node.js on PATH.' >&2; exit 1; }\nexec "$node" ${shellWord(`${dist}/sc.cjs`)} "$@"\n`,
    'status-line.sh': `${head}\n${findNode} && exec "$node" ${shellWord(`${dist}/status-line.cjs`)}\n`,
    'hook.sh': [
      head,
      `dist=${shellWord(dist)}`,
      `notices=\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/session-continuity/${NOTICES_FOLDER}`,
      // The person waits for the prompt hook, which nearly always has nothing to say.
      `[ "$1" != ${BUNDLES.UserPromptSubmit} ] || [ -e "$notices/$CLAUDE_CODE_SESSION_ID" ] || exit 0`,
      'bundle=$dist/$1',
      'shift',
      'flags=$*',
      FAIL,
      `[ -f "$bundle" ] && [ -f "$dist/launch.cjs" ] || fail 'its files are missing. Install it again.'`,
      `${findNode} || fail '${NO_NODE}'`,
      '"$node" "$dist/launch.cjs" "$bundle" "$@" && exit 0',
      `[ $? != ${DAMAGED_EXIT} ] || fail 'its files are damaged. Install it again.'`,
      `fail 'Node.js failed, so nothing is saved. Check its version and NODE_OPTIONS.'\n`,
    ].join('\n'),
  };
  if (platform !== 'win32') return scripts;
  const batch = batchFile({ node, home }, '%~dp0..\\dist\\sc.cjs');
  return {
    ...scripts,
    'hook.cmd': hookBatchFile({ node, home }),
    ...Object.fromEntries(COMMANDS.map((name) => [`bin/${name}.cmd`, batch])),
  };
}

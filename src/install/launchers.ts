import { BUNDLES, type Place } from '../hosts/setup.ts';
import { STOP_FLAGS, TRIED_MARK } from '../system/engine.ts';
import { pathsOn } from '../system/platform.ts';
import { shellWord } from '../text/quoting.ts';

export const COMMANDS = ['session-continuity', 'sc', 'codex-continuity'];

const notice = (text: string): string => `{ echo '{"systemMessage":"session-continuity: ${text}"}'; exit 0; }`;

/** The scripts that find Node: the one that installed us, or else the one on PATH. They use only shell built-ins. */
export function launchersFor({
  platform,
  app,
  node,
}: Pick<Place, 'platform' | 'app' | 'node'>): Record<string, string> {
  const dist = pathsOn(platform).join(app, 'dist');
  const head = `#!/bin/sh\nnode=${shellWord(node)}`;
  const findNode = '[ -x "$node" ] || node=$(command -v node)';
  const launch = '"$dist/launch.cjs" "$bundle" "$@"';
  const scripts = {
    'bin/session-continuity': `${head}\n${findNode} || { echo 'session-continuity needs Node.js on PATH.' >&2; exit 1; }\nexec "$node" ${shellWord(`${dist}/sc.cjs`)} "$@"\n`,
    'hook.sh': [
      head,
      `dist=${shellWord(dist)}`,
      'bundle=$dist/$1',
      'shift',
      `[ -f "$bundle" ] && [ -f "$dist/launch.cjs" ] || ${notice('its files are missing. Install it again.')}`,
      // A second process is a tenth of Stop's time, so only a Node that may fail to start is watched by one.
      `if [ -x "$node" ] && [ -f "$dist/${TRIED_MARK}" ] && [ -z "$NODE_OPTIONS" ]; then`,
      `  [ "$bundle" != "$dist/${BUNDLES.Stop}" ] || exec "$node" ${STOP_FLAGS} ${launch}`,
      `  exec "$node" ${launch}`,
      'fi',
      `${findNode} || ${notice('Node.js was not found, so nothing is saved.')}`,
      `"$node" ${launch} || ${notice('Node.js failed, so nothing is saved. Check its version and NODE_OPTIONS.')}\n`,
    ].join('\n'),
  };
  if (platform !== 'win32') return scripts;
  const batch = `@"${node.replaceAll('%', '%%')}" "%~dp0..\\dist\\sc.cjs" %*\r\n`;
  return { ...scripts, ...Object.fromEntries(COMMANDS.map((name) => [`bin/${name}.cmd`, batch])) };
}

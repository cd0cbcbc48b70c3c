import { posix } from 'node:path';
import { memo } from '../text/memo.ts';
import { largePattern } from '../text/pattern.ts';
import { parseShell, type SimpleCommand } from './shell.ts';

/** What a command's name suggests that it checks. Its output can overrule that. */
export type Family = 'test' | 'types' | 'lint' | 'build';

/** One program run by a command line, spelled the same however it was launched. */
export interface Step {
  /** `vitest`, `cargo test`, `git push`, or `script test` for a package script or a make target. */
  tool: string;
  /** `probe` only looks; `chore` changes something once; `program` is anything else. */
  kind: Family | 'probe' | 'chore' | 'program';
  /** The files and filters that narrow it. */
  targets: string[];
  /** It was told to run only some tests, by name. */
  isFiltered: boolean;
  /** The flags that leave part of its work out. */
  omissions: string[];
  dir: string;
  writes: string[];
  removes: string[];
  /** A pipe, `;` or `||` hides its exit code. */
  masked: boolean;
  /** Its output went through a filter that may have dropped its complaints, such as `grep`. */
  isSifted: boolean;
  /** Its output went to a file, or it was left running. */
  silenced: boolean;
  /** The program that was launched. */
  program: string;
}

const set = (names: string): Set<string> => new Set(names.split(/\s+/));
const PROBES =
  set(`ls ll cat head tail less wc grep egrep rg ag find fd which whereis type command stat file test [ [[ diff
  cmp echo printf pwd env printenv tree du df ps pgrep lsof ss netstat sleep true false jq yq awk sed sort uniq cut tr
  date whoami uname id nl od xxd curl wget ping nc dig realpath readlink tee xargs cd pushd popd export source . set for
  done fi while if kill pkill open man session-continuity sc codex-continuity`);
/** PowerShell's own commands are a verb and a noun. */
const POWERSHELL_PROBE =
  /^(?:get|select|test|where|measure|write|out|format|resolve|sort|foreach|compare)-[a-z]+$|^set-location$/i;
const NAME_FILTER = /^(?:-[tkg]|--?(?:run|grep|testNamePattern|test-name-pattern))(?:=|$)/;
const OMITS =
  /^(?:--(?:ignore|deselect|exclude|skip|lib$|bins?$|doc$|lf$|last-failed|changed|only|tests$|shard|testPathIgnore)|-short$|-D(?:test=|skipTests|maven\.test\.skip))/;
const CHANGES_FOLDER = /^(?:--prefix|-C|--dir|--cwd)$/;
const CHORES = set('git gh rm mv cp mkdir touch chmod ln tar unzip rmdir');
const WRAPPERS = set('time sudo env timeout nice nohup exec npx bunx pnpx uvx do then else { ! cross-env');
const RUNNERS = set('uv poetry pipenv pdm hatch bundle');
const SCRIPT_RUNNERS = set('npm pnpm yarn bun make just task rake composer');
const WITH_VERBS = set(
  'git gh cargo go mix dotnet mvn mvnw gradle gradlew swift deno docker kubectl terraform pip flutter',
);
const INTERPRETERS = set('node python ruby perl php');
const LOOKING_FLAGS = set('--version --help --collect-only --no-run --list --listTests --dry-run');
const LOOKING_VERBS = set('show list ls view get describe status info search');
const LOOKS = largePattern(
  /^(?:git (?:status|log|diff|show|branch|grep|ls-\w+|rev-\w+|remote|config|blame|check-ignore|describe|merge-base)|script (?:ls|list|view|why|info|outdated)|pip (?:show|list)|docker (?:ps|logs|images)|kubectl (?:get|logs|describe))$/,
);
const FILTERS = set(`-t -k -m -g -p -run -w --filter --grep --project --package --workspace --test --testNamePattern
  --test-name-pattern --testPathPattern --testPathPatterns`);
const VALUED = set(
  '-n -j --reporter --maxWorkers --timeout --seed --color --tb --format --maxfail --max-warnings --pool',
);
const FAMILIES: [Family, RegExp][] = [
  ['types', /\b(?:tsc|tsgo|mypy|pyright|type-?checks?|check-types|types|dialyzer|cargo check)\b/],
  [
    'test',
    /\b(?:[cd]?tests?|vitest|jest|mocha|pytest|unittest|rspec|phpunit|nextest|playwright|cypress|tox|e2e|spec)(?:\b|_)|_tests?\b/,
  ],
  ['lint', /lint|\b(?:biome|ruff|flake8|rubocop|clippy|credo|knip|vet|prettier|checks?|verify|audit|shellcheck)\b/],
  ['build', /\b(?:build|compile|webpack|gcc|javac|cmake|xcodebuild)\b|^script $/],
];

const pathFrom = (dir: string, path: string): string => (posix.isAbsolute(path) ? path : posix.join(dir, path));
const isFlag = (word: string): boolean => word.startsWith('-');
const programOf = memo(100, (word) =>
  posix
    .basename(word)
    .replace(/@[\w.]+$|\.(?:exe|cmd)$/, '')
    .replace(/^(python|pip)[\d.]+$/, '$1'),
);

/** Drops what only launches the program: variables, `npx`, `timeout 60`, `uv run`, `python -m`. */
function unwrap(words: string[]): string[] {
  const [first = '', second = '', ...rest] = words;
  const program = programOf(first);
  if (/^\w+=/.test(first)) return unwrap(words.slice(1));
  if (WRAPPERS.has(program) && second)
    return unwrap(
      words.slice(
        Math.max(
          1,
          words.findIndex((word, i) => i > 0 && !/^-|^\d+[smh]?$/.test(word)),
        ),
      ),
    );
  if (RUNNERS.has(program) && /^(?:run|exec)$/.test(second)) return unwrap(rest);
  if (SCRIPT_RUNNERS.has(program) && /^(?:exec|dlx|x)$/.test(second))
    return unwrap(rest.filter((word) => word !== '--'));
  if (/^(?:pnpm|yarn|bun)$/.test(program) && /^(?:vitest|jest|mocha|tsc|eslint|biome|playwright|knip)$/.test(second))
    return words.slice(1);
  const [inContainer] = /^docker[ -](?:compose )?(?:exec|run)(?: -[ewuv] \S+| -\S+)* \S+ /.exec(words.join(' ')) ?? [];
  if (inContainer) return unwrap(words.slice(inContainer.split(' ').length - 1));
  if (program === 'python' && second === '-m') return rest;
  if (/^(?:ba|z)?sh$/.test(program) && second && !isFlag(second)) return words.slice(1);
  return words;
}

function operandsOf(args: string[]): { plain: string[]; filters: string[] } {
  const plain: string[] = [];
  const filters: string[] = [];
  args.forEach((word, i) => {
    const [name = '', value] = word.split('=');
    const previous = args[i - 1] ?? '';
    if (FILTERS.has(name) && value) filters.push(value);
    else if (!isFlag(word) && !VALUED.has(previous)) (FILTERS.has(previous) ? filters : plain).push(word);
  });
  return { plain, filters };
}

const kindOfTool = memo(100, (tool): Step['kind'] =>
  LOOKS.test(tool) ? 'probe' : (FAMILIES.find(([, pattern]) => pattern.test(tool))?.[0] ?? 'program'),
);

function kindOf(program: string, tool: string, args: string[]): Step['kind'] {
  const kind = kindOfTool(tool);
  const isProbe =
    kind === 'probe' ||
    args.some((word) => LOOKING_FLAGS.has(word)) ||
    (INTERPRETERS.has(tool) && /^(?:-[ecprvV]|-|)$/.test(args[0] ?? '')) ||
    (program.startsWith('docker') && args.includes('logs')) ||
    LOOKING_VERBS.has(args[program === 'gh' ? 1 : 0] ?? '');
  return isProbe ? 'probe' : CHORES.has(program) ? 'chore' : kind;
}

/** The operands that a program changes. */
function editedBy(program: string, args: string[]): string[] {
  const operands = (): string[] => args.filter((word) => word && !isFlag(word));
  switch (program) {
    case 'sed':
    case 'perl':
      return args.some((word) => /^-\w*i|^--in-place/.test(word)) ? operands().slice(1) : [];
    case 'tee':
    case 'touch':
      return operands();
    case 'mv':
    case 'cp':
      return operands().slice(-1);
    default:
      return [];
  }
}

function writesOf(program: string, args: string[], outputs: string[]): string[] {
  return [...editedBy(program, args), ...outputs].filter(
    (path) => /^[^$*~`|]*\w\.\w{1,8}$/.test(path) && !/\.(?:log|out|tmp|bak)$/.test(path),
  );
}

/** What a program that does something was told to do, and to what. */
function purposeOf(program: string, given: string[]): Pick<Step, 'tool' | 'kind' | 'targets'> {
  // `git -C app commit` is a commit.
  const placing = program === 'git' ? /^-[Cc]$/ : SCRIPT_RUNNERS.has(program) ? CHANGES_FOLDER : undefined;
  const args = placing
    ? given.filter((word, i) => ![word, given[i - 1]].some((flag) => placing.test(flag ?? '')))
    : given;
  const { plain, filters } = operandsOf(args);
  let tool = program;
  if (SCRIPT_RUNNERS.has(program)) {
    if (/^run(?:-script)?$/.test(plain[0] ?? '')) plain.shift();
    tool = `script ${(plain.shift() ?? '').replace(/^t$/, 'test').replace(/^(?:i|ci|add)$/, 'install')}`;
  } else if (/^(?:mvn|gradle)w?$/.test(program)) {
    // `clean` only prepares, and `:app:test` is `test` in one module.
    const [task = '', ...others] = plain.splice(0).filter((word) => word !== 'clean');
    const path = task.split(':').filter(Boolean);
    tool = `${program.replace(/w$/, '')} ${path.pop() ?? 'clean'}`;
    plain.push(...path, ...others);
  } else if (WITH_VERBS.has(program)) tool = `${program.replace(/w$/, '')} ${plain.shift() ?? ''}`;
  else if (program === 'node' && args.includes('--test')) tool = 'node test';
  else if (/^(?:node|python|ruby|tsx)$/.test(program) && plain[0] && !isFlag(args[0] ?? ''))
    tool = programOf(plain.shift() ?? '');
  // Task runners are many, and nearly all say `run`, as in `mise run test`.
  else if (kindOf(program, tool, args) === 'program' && args[0] === 'run' && plain[1])
    tool = `script ${plain.splice(0, 2)[1]}`;
  // Any other program may have verbs too, as in `bazel test` and `zig build`.
  else if (kindOf(program, tool, args) === 'program' && /^[a-z][a-z:-]+$/.test(args[0] ?? ''))
    tool = `${program} ${plain.shift()}`;
  const targets = [...plain, ...filters]
    .map((word) => word.replace(/^\.\/|\/?\.\.\.$|\/$/g, ''))
    // To Go, `.` is one package and not the whole tree.
    .filter((word) => !/^(?:\.?|run|check|ci|tsconfig\.json)$/.test(word) || (program === 'go' && word === '.'));
  return { tool, kind: kindOf(program, tool, args), targets };
}

function stepOf({ words, outputs, joiner }: SimpleCommand, cwd: string, masked: boolean, isSifted: boolean): Step {
  const [first = '', ...args] = unwrap(words.map(({ text }) => text));
  const program = programOf(first);
  const folder = SCRIPT_RUNNERS.has(program) ? args.find((_, i) => CHANGES_FOLDER.test(args[i - 1] ?? '')) : undefined;
  const dir = folder ? pathFrom(cwd, folder) : cwd;
  const { tool, kind, targets } =
    PROBES.has(program) || POWERSHELL_PROBE.test(program)
      ? { tool: program, kind: 'probe' as const, targets: [] }
      : purposeOf(program, args);
  const locate = (path: string): string => pathFrom(dir, path);
  const writes = writesOf(program, args, outputs).map(locate);
  const removes = /^(?:git )?rm$/.test(tool) ? targets : /^(?:git )?mv$/.test(tool) ? targets.slice(0, -1) : [];
  const isFiltered = args.some((word) => NAME_FILTER.test(word) || word.includes('::'));
  return {
    tool,
    kind,
    targets,
    isFiltered,
    omissions: args.filter((word) => OMITS.test(word)),
    dir,
    writes,
    removes: args.includes('--cached') ? [] : removes.map(locate),
    masked: masked || joiner === '&',
    isSifted,
    silenced: outputs.length > 0 || joiner === '&',
    program,
  };
}

/** A pipe hides the exit code of what feeds it. A `;` or `||` further on hides that of everything before it. */
const isMasked = (rest: SimpleCommand[]): boolean =>
  rest[0]?.joiner === '|' || rest.some(({ joiner }) => joiner !== '&&' && joiner !== '|');

function parseSteps(command: string, cwd: string): Step[] {
  const commands = parseShell(command);
  let dir = cwd;
  return commands.map((simple, i) => {
    const [program, target] = simple.words.map(({ text }) => text);
    if (program === 'cd' && target) dir = pathFrom(dir, target);
    return stepOf(
      simple,
      dir,
      isMasked(commands.slice(i, -1)),
      simple.joiner === '|' && !/^(?:head|tail|tee|cat)$/.test(commands[i + 1]?.words[0]?.text ?? ''),
    );
  });
}

// A session runs the same few commands again and again.
const stepsIn = memo(10, (cwd) => memo(200, (command) => parseSteps(command, cwd)));

/** The steps of a command line that was run in `cwd`. */
export const parseCommand = (command: string, cwd: string): Step[] => stepsIn(cwd)(command);

export const isCheck = ({ kind }: Step): boolean => kind !== 'probe' && kind !== 'chore' && kind !== 'program';

// What we know of each program that agents run. A program with no row is judged by its name and its output.

export interface Runner {
  /** `probe` only looks, and `chore` changes something once. */
  kind?: 'probe' | 'chore';
  /** Matches the arguments that come before another program, which this one only launches. */
  launches?: RegExp;
  /** What its first operand is: a package's script, a build's task, a verb of its own, or a file to interpret. */
  takes?: 'script' | 'task' | 'verb' | 'file';
  /** Flags whose values say where it runs, and not what. */
  placing?: RegExp;
  /** The operands that it changes. */
  edits?: (operands: string[], args: string[]) => string[];
  /** Its tests and builds compile all the code first. */
  compiles?: true;
  /** Whether it belongs to Node's tools, where that is known. `npm test` never stands for `pytest`. */
  isNode?: boolean;
}

const script: Runner = {
  takes: 'script',
  launches: /^(?:exec|dlx|x) (?:-- )?/,
  placing: /^(?:--prefix|-C|--dir|--cwd)$/,
};
const wrapper: Runner = { launches: /^(?:(?:-\S*|\d+[smh]?) )*/ };
const inPlace: Runner['edits'] = (operands, args) =>
  args.some((word) => /^-\w*i|^--in-place/.test(word)) ? operands.slice(1) : [];

const PROBES = `ls ll cat head tail less wc grep egrep rg ag find fd which whereis type command stat file test [ [[ diff
  cmp echo printf pwd printenv tree du df ps pgrep lsof ss netstat sleep true false jq yq awk sort uniq cut tr date whoami
  uname id nl od xxd curl wget ping nc dig realpath readlink xargs cd pushd popd export source . set for done fi while if
  kill pkill open man session-continuity sc codex-continuity`;

const ROWS: [programs: string, Runner][] = [
  [PROBES, { kind: 'probe' }],
  ['sed', { kind: 'probe', edits: inPlace }],
  ['tee', { kind: 'probe', edits: (operands) => operands }],
  ['env', { kind: 'probe', ...wrapper }],
  ['rm mkdir chmod ln tar unzip rmdir', { kind: 'chore' }],
  ['touch', { kind: 'chore', edits: (operands) => operands }],
  ['mv cp', { kind: 'chore', edits: (operands) => operands.slice(-1) }],
  ['git', { kind: 'chore', takes: 'verb', placing: /^-[Cc]$/ }],
  ['gh', { kind: 'chore', takes: 'verb' }],
  ['time sudo timeout nice nohup exec npx bunx pnpx uvx do then else { ! cross-env', wrapper],
  ['uv poetry pipenv pdm hatch bundle', { launches: /^(?:run|exec) / }],
  ['sh bash zsh', { launches: /^(?!-)/ }],
  ['docker docker-compose', { takes: 'verb', launches: /^(?:compose )?(?:exec|run)(?: -[ewuv] \S+| -\S+)* \S+ / }],
  ['make just task rake composer', script],
  ['npm', { ...script, isNode: true }],
  [
    'pnpm yarn bun',
    {
      ...script,
      isNode: true,
      launches: /^(?:(?:exec|dlx|x) (?:-- )?|(?=(?:vitest|jest|mocha|tsc|eslint|biome|playwright|knip)(?: |$)))/,
    },
  ],
  ['cargo go mix dotnet swift', { takes: 'verb', compiles: true, isNode: false }],
  ['mvn mvnw gradle gradlew', { takes: 'task', compiles: true, isNode: false }],
  ['deno kubectl terraform pip flutter', { takes: 'verb' }],
  ['node ruby php tsx', { takes: 'file' }],
  ['python', { takes: 'file', launches: /^-m / }],
  ['perl', { takes: 'file', edits: inPlace }],
  ['pytest unittest tox mypy ruff flake8 rspec rubocop phpunit ctest', { isNode: false }],
];
const RUNNERS = new Map(ROWS.flatMap(([programs, runner]) => programs.split(/\s+/).map((name) => [name, runner])));

/** PowerShell's own commands are a verb and a noun. */
const POWERSHELL_PROBE =
  /^(?:get|select|test|where|measure|write|out|format|resolve|sort|foreach|compare)-[a-z]+$|^set-location$/i;

/** Tools that set up an environment, such as a store of secrets, name their own flags and then the program after `--`. */
const UNKNOWN: Runner = { launches: /^(?:run|exec)(?: -\S+(?: [^-\s]\S*)?)*? -- / };

export const runnerOf = (program: string): Runner =>
  RUNNERS.get(program) ?? (POWERSHELL_PROBE.test(program) ? { kind: 'probe' } : UNKNOWN);

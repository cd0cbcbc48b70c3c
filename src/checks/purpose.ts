import { posix } from 'node:path';
import { memo } from '../text/memo.ts';
import { largePattern } from '../text/pattern.ts';
import { runnerOf } from './runners.ts';

/** What a program was told to do, spelled the same however it was launched. */
export interface Purpose {
  /** `vitest`, `cargo test`, `git push`, or `script test` for a package script or a make target. */
  tool: string;
  /** The check that its name suggests, which its output can overrule. `program` is anything that has no other kind. */
  kind: 'test' | 'types' | 'lint' | 'build' | 'probe' | 'chore' | 'program';
  /** The files and filters that narrow it. */
  targets: string[];
}

const LOOKING_FLAG = /^--(?:version|help|collect-only|no-run|list|listTests|dry-run)$/;
const LOOKING_VERB = /^(?:show|list|ls|view|get|describe|status|info|search)$/;
const FILTER_FLAG =
  /^(?:-(?:[tkmgpw]|run)|--(?:filter|grep|project|package|workspace|test|testNamePattern|test-name-pattern|testPathPatterns?))$/;
const VALUED_FLAG = /^(?:-[nj]|--(?:reporter|maxWorkers|timeout|seed|color|tb|format|maxfail|max-warnings|pool))$/;
const KINDS: [Purpose['kind'], Pick<RegExp, 'test'>][] = [
  [
    'probe',
    largePattern(
      /^(?:git (?:status|log|diff|show|branch|grep|ls-\w+|rev-\w+|remote|config|blame|check-ignore|describe|merge-base)|script (?:ls|list|view|why|info|outdated)|pip (?:show|list)|docker (?:ps|logs|images)|kubectl (?:get|logs|describe))$/,
    ),
  ],
  ['types', /\b(?:tsc|tsgo|mypy|pyright|type-?checks?|check-types|types|dialyzer|cargo check)\b/],
  [
    'test',
    /\b(?:[cd]?tests?|vitest|jest|mocha|pytest|unittest|rspec|phpunit|nextest|playwright|cypress|tox|e2e|spec)(?:\b|_)|_tests?\b/,
  ],
  ['lint', /lint|\b(?:biome|ruff|flake8|rubocop|clippy|credo|knip|vet|prettier|checks?|verify|audit|shellcheck)\b/],
  ['build', /\b(?:build|compile|webpack|gcc|javac|cmake|xcodebuild)\b|^script $/],
];

export const isFlag = (word: string): boolean => word.startsWith('-');

export const programOf = memo(100, (word) =>
  posix
    .basename(word)
    .replace(/@[\w.]+$|\.(?:exe|cmd)$/, '')
    .replace(/^(python|pip)[\d.]+$/, '$1'),
);

const kindOfTool = memo(100, (tool) => KINDS.find(([, pattern]) => pattern.test(tool))?.[0] ?? 'program');

function kindOf(program: string, tool: string, args: string[]): Purpose['kind'] {
  const { kind, takes } = runnerOf(program);
  const isProbe =
    kindOfTool(tool) === 'probe' ||
    args.some((word) => LOOKING_FLAG.test(word)) ||
    (takes === 'file' && /^(?:-[ecprvV]|-|)$/.test(args[0] ?? '')) ||
    (program.startsWith('docker') && args.includes('logs')) ||
    LOOKING_VERB.test(args[program === 'gh' ? 1 : 0] ?? '');
  return isProbe ? 'probe' : (kind ?? kindOfTool(tool));
}

function operandsOf(args: string[]): { plain: string[]; filters: string[] } {
  const plain: string[] = [];
  const filters: string[] = [];
  args.forEach((word, i) => {
    const [name = '', value] = word.split('=');
    const previous = args[i - 1] ?? '';
    if (FILTER_FLAG.test(name) && value) filters.push(value);
    else if (!isFlag(word) && !VALUED_FLAG.test(previous)) (FILTER_FLAG.test(previous) ? filters : plain).push(word);
  });
  return { plain, filters };
}

/** The tool's name, and then the operands that are no part of it. */
function toolOf(program: string, args: string[], operands: string[]): [string, ...string[]] {
  const [first = '', ...rest] = operands;
  switch (runnerOf(program).takes) {
    case 'script': {
      const [name = '', ...others] = /^run(?:-script)?$/.test(first) ? rest : operands;
      return [`script ${name.replace(/^t$/, 'test').replace(/^(?:i|ci|add)$/, 'install')}`, ...others];
    }
    case 'task': {
      // `clean` only prepares, and `:app:test` is `test` in one module.
      const [task = '', ...others] = operands.filter((word) => word !== 'clean');
      const path = task.split(':').filter(Boolean);
      return [`${program.replace(/w$/, '')} ${path.at(-1) ?? 'clean'}`, ...path.slice(0, -1), ...others];
    }
    case 'verb':
      return [`${program} ${first}`, ...rest];
    case 'file':
      if (args.includes('--test') && program === 'node') return ['node test', ...operands];
      return first && first === args[0] ? [programOf(first), ...rest] : [program, ...operands];
    default:
      if (kindOf(program, program, args) !== 'program' || first !== args[0]) return [program, ...operands];
      // Task runners are many, and nearly all say `run`, as in `mise run test`. Others have verbs, as in `zig build`.
      if (first === 'run' && rest[0]) return [`script ${rest[0]}`, ...rest.slice(1)];
      return /^[a-z][a-z:-]+$/.test(first) ? [`${program} ${first}`, ...rest] : [program, ...operands];
  }
}

export function purposeOf(program: string, given: string[]): Purpose {
  const { kind, placing } = runnerOf(program);
  if (kind === 'probe') return { tool: program, kind, targets: [] };
  const args = given.filter((word, i) => !placing?.test(word) && !placing?.test(given[i - 1] ?? ''));
  const { plain, filters } = operandsOf(args);
  const [tool, ...operands] = toolOf(program, args, plain);
  const targets = [...operands, ...filters]
    .map((word) => word.replace(/^\.\/|\/?\.\.\.$|\/$/g, ''))
    // To Go, `.` is one package and not the whole tree.
    .filter((word) => !/^(?:\.?|run|check|ci|tsconfig\.json)$/.test(word) || (program === 'go' && word === '.'));
  return { tool, kind: kindOf(program, tool, args), targets };
}

import { runnerOf } from './runners.ts';
import { isCheck, type Step } from './steps.ts';

const isPath = (target: string): boolean => target.includes('.') || target.includes('/');
const isScript = (step: Step): boolean => step.tool.startsWith('script ');
// `npm test` stands for the runner behind it; `npm run test:e2e` stands only for itself.
const standsFor = (script: Step, runner: Step): boolean =>
  /^script [a-z-]*$/.test(script.tool) &&
  !isScript(runner) &&
  !(runnerOf(script.program).isNode && runnerOf(runner.program).isNode === false);

/** Whether a target lies inside a wider one: a file in a folder, a case in a file, or a name that a filter matches. */
const isWithin = (target: string, wider: string): boolean =>
  target.includes(wider)
    ? target === wider ||
      target.startsWith(`${wider}/`) ||
      target.startsWith(`${wider}:`) ||
      target.endsWith(`/${wider}`) ||
      (!isPath(wider) && isPath(target))
    : wider.length > target.length && wider.endsWith(`/${target}`);

function isAsWide(later: string[], earlier: string[]): boolean {
  // A plain `tsc` does not check another project file.
  if (!later.length) return !earlier.some((target) => target.startsWith('tsconfig'));
  const addsFilter = later.some((wider) => !isPath(wider) && !earlier.some((target) => isWithin(target, wider)));
  const paths = earlier.filter(isPath);
  const needed = paths.length ? paths : earlier;
  return !addsFilter && needed.length > 0 && needed.every((target) => later.some((wider) => isWithin(target, wider)));
}

/** Whether `later` has to compile all that `earlier` did, as `cargo test` does for `cargo build`. */
const compilesToo = (later: Step, earlier: Step): boolean =>
  runnerOf(earlier.program).compiles === true &&
  later.program === earlier.program &&
  / (?:build|check|compile)$/.test(earlier.tool) &&
  earlier.kind !== 'lint' &&
  (later.kind === 'test' || later.kind === 'build');

/** Gradle's and Maven's later stages run the tests on their way. */
const testsToo = (later: Step, earlier: Step): boolean =>
  /^(?:gradle (?:build|check)|mvn (?:verify|package|install))$/.test(later.tool) &&
  earlier.tool === later.tool.replace(/\w+$/, 'test');

/** Whether running `later` says all that running `earlier` said, however each was spelled. */
export function covers(later: Step, earlier: Step): boolean {
  const sameTool = later.tool === earlier.tool;
  if (earlier.kind === 'chore' || earlier.tool === 'script install') return sameTool;
  if (later.dir !== '.' && !`${earlier.dir}/`.startsWith(`${later.dir}/`)) return false;
  if (!isCheck(earlier)) return sameTool;
  if (later.omissions.some((flag) => !earlier.omissions.includes(flag))) return false;
  if (compilesToo(later, earlier) || testsToo(later, earlier)) return isAsWide(later.targets, earlier.targets);
  const sameFiles = later.targets.some(isPath) && earlier.kind === 'test';
  const sameCheck = sameTool || sameFiles || standsFor(later, earlier) || standsFor(earlier, later);
  return later.kind === earlier.kind && sameCheck && isAsWide(later.targets, earlier.targets);
}

import type { FailedRun, Run } from '../journal/records.ts';
import { relativePath } from '../work/files.ts';
import type { State } from '../work/state.ts';
import { covers } from './covers.ts';
import { hashName } from './evidence.ts';
import type { Step } from './steps.ts';
import { isCheck, parseCommand } from './steps.ts';

// Which failed runs still stand. A later run settles one by repeating its command, or by passing the tests that it named.

/** Prompts after which a failure that is no check has been dealt with some other way, or given up. */
const TURNS_KEPT = { chore: 0, program: 3 };

// Every run that stands is compared with every later one.
const located = new WeakMap<Run, { roots: string[]; steps: Step[]; suspects: Step[] }>();

function locate({ roots }: State, run: Run): { steps: Step[]; suspects: Step[] } {
  const known = located.get(run);
  if (known?.roots === roots) return known;
  const parsed = parseCommand(run.command, run.dir);
  const shown = parsed.some(isCheck) ? undefined : run.evidence?.kind;
  const steps = parsed.map((step) => ({
    ...step,
    dir: step.dir === '.' ? '.' : relativePath(roots, step.dir),
    kind: step.kind === 'program' ? (shown ?? step.kind) : step.kind,
  }));
  const checks = steps.filter(isCheck);
  const tests = checks.filter(({ kind }) => kind === 'test' && run.evidence?.kind === 'test');
  const blamed =
    [tests, checks].find((found) => found.length) ?? steps.filter(({ kind }) => kind !== 'probe').slice(-1);
  const result = { roots, steps, suspects: blamed };
  located.set(run, result);
  return result;
}

/** A run's steps, with folders from the project's root. A program whose output is a check's counts as that check. */
export const stepsOfRun = (state: State, run: Run): Step[] => locate(state, run).steps;

/** The steps that a failure of the whole line is about: its checks, or else the last step that does something. */
export const suspects = (state: State, run: Run): Step[] => locate(state, run).suspects;

export const isFailedCheck = (state: State, run: Run): boolean =>
  run.by === 'hook' || suspects(state, run).some(isCheck);

/** Whether `steps` ran everything that an earlier run was about. */
export function isRepeatedBy(state: State, earlier: Run & { output?: string }, steps: Step[]): boolean {
  const { output = '' } = earlier;
  return suspects(state, earlier).every((old) => {
    // Of several files that were checked together, only those that the output blames need to pass.
    const blamed =
      old.targets.length > 1 ? old.targets.filter((target) => target.includes('.') && output.includes(target)) : [];
    return steps.some((step) => covers(step, old) || (blamed.length > 0 && covers(step, { ...old, targets: blamed })));
  });
}

/** Whether a later run has its own verdict on all the tests, or all the suites, that a failure named. */
function isRetested(state: State, { evidence: was }: Run, later: Run): boolean {
  if (!was?.tests && !was?.suites) return false;
  const { passed = [], tests = [], suites = [] } = later.evidence ?? {};
  // A test run that passed unread has passed the files that it was given.
  const given = later.evidence
    ? []
    : stepsOfRun(state, later).flatMap(({ kind, targets }) => (kind === 'test' ? targets : []));
  const seen = [...passed, ...tests, ...suites, ...given.map(hashName)];
  const areSeen = (names?: string[]): boolean => names?.every((name) => seen.includes(name)) ?? false;
  return areSeen(was?.tests) || (areSeen(was?.suites) && !stepsOfRun(state, later).some((step) => step.isFiltered));
}

/** The steps of a run that passed, and `tsc` where its output shows that a script ran that. */
function passedSteps(state: State, run: Run): Step[] {
  const steps = stepsOfRun(state, run);
  const script = run.evidence?.passed?.includes(hashName('tsc')) && steps.find(isCheck);
  return script ? [...steps, ...parseCommand('tsc', script.dir)] : steps;
}

/** Whether a run that has a result makes an earlier failure old news. */
export function supersedes(state: State, later: Run, hasPassed: boolean, failure: FailedRun): boolean {
  if (later.at < failure.at) return false;
  if (isRetested(state, failure, later)) return true;
  const steps = hasPassed ? passedSteps(state, later) : suspects(state, later);
  // Tests cannot run on code that does not compile.
  const hasCompiled = failure.evidence?.kind === 'build' && later.evidence?.passed !== undefined;
  if (failure.by === 'hook' || later.by === 'hook')
    return failure.by === later.by || (failure.by === 'hook' && hasCompiled);
  // What stopped git, such as a conflict, is over once git has committed.
  if (hasPassed && suspects(state, failure)[0]?.program === 'git' && steps.some(({ tool }) => tool === 'git commit'))
    return true;
  // A script that lists what it passed, without the suite that failed, did not run that suite.
  const isOtherTool = !suspects(state, failure).every((old) => steps.some(({ tool }) => tool === old.tool));
  if (isOtherTool && failure.evidence?.suites && later.evidence?.passed) return false;
  // The checks of one line may pass in several runs.
  const since = hasPassed ? state.passes.filter(({ at }) => at > failure.at) : [];
  return isRepeatedBy(state, failure, [...steps, ...since.flatMap((pass) => passedSteps(state, pass))]);
}

/** Whether this session has its own result for a command that failed in an earlier one, or in a log read later. */
export const isSuperseded = (state: State, failure: FailedRun): boolean =>
  state.passes.some((run) => supersedes(state, run, true, failure)) ||
  state.failures.some((run) => supersedes(state, run, false, failure));

export function expireFailures(state: State): void {
  state.failures = state.failures.filter((failure) => {
    if (isFailedCheck(state, failure)) return true;
    return state.turn - failure.turn <= TURNS_KEPT[suspects(state, failure)[0]?.kind === 'chore' ? 'chore' : 'program'];
  });
}

import { HAZARD } from '../../selection/signals.ts';
import type { EventOf } from '../events.ts';
import { noteEdit, relativePath } from '../files.ts';
import type { FailedRun, Run } from '../records.ts';
import type { Call, State } from '../state.ts';
import { covers } from './covers.ts';
import { COMMIT, showsFailure, showsPass } from './output.ts';
import { isCheck, parseCommand, type Step } from './steps.ts';

const MOST_RUNS = 12;
/** Prompts after which a failure that is no check has been dealt with some other way, or given up. */
const TURNS_KEPT = { chore: 1, program: 12 };

/** The lists of commits and files say what these did. */
const TOLD_ELSEWHERE = /^(?:git (?:add|commit|fetch)|mkdir|touch|chmod)$/;

/** A tool that was not installed says nothing once the same kind of check has run another way. */
const NEVER_RAN = /command not found|: not found|Missing script|No module named/;

// Every run that stands is compared with every later one.
const located = new WeakMap<Run, { roots: string[]; steps: Step[] }>();

function locatedSteps({ roots }: State, run: Run): Step[] {
  const known = located.get(run);
  if (known?.roots === roots) return known.steps;
  const steps = parseCommand(run.command, run.dir).map((step) =>
    step.dir === '.' ? step : { ...step, dir: relativePath(roots, step.dir) },
  );
  located.set(run, { roots, steps });
  return steps;
}

/** The steps that a failure of the whole line is about: its checks, or else the last step that does something. */
function suspects(steps: Step[]): Step[] {
  const checks = steps.filter(isCheck);
  return checks.length ? checks : steps.filter((step) => step.kind !== 'probe').slice(-1);
}

/** Whether a command that succeeded still has output worth reading. Adapters skip the rest unparsed. */
export const needsOutput = (command: string): boolean =>
  /[|;\n]|commit/.test(command) &&
  parseCommand(command, '.').some((step) => (isCheck(step) && step.masked) || step.tool === 'git commit');

export const isOwnCommand = (command: string): boolean =>
  /(?:^|[\s/;&])(?:sc|(?:session|codex)-continuity)['"]? [a-z]/.test(command);

/** Whether `steps` ran everything that a failure was about. */
function isCovered(state: State, failure: Run & { output?: string }, steps: Step[]): boolean {
  const { output = '' } = failure;
  return suspects(locatedSteps(state, failure)).every((old) => {
    // Of several files that were checked together, only those that the output blames need to pass.
    const blamed =
      old.targets.length > 1 ? old.targets.filter((target) => target.includes('.') && output.includes(target)) : [];
    return steps.some(
      (step) =>
        covers(step, old) ||
        (blamed.length > 0 && covers(step, { ...old, targets: blamed })) ||
        (step.kind === old.kind && NEVER_RAN.test(output)),
    );
  });
}

/** Whether this session has its own result for a command that failed in an earlier one. */
export const wasRerun = (state: State, failure: FailedRun): boolean =>
  isCovered(
    state,
    failure,
    [...state.passes, ...state.failures].flatMap((run) => locatedSteps(state, run)),
  );

export function noteOutcome(state: State, call: Call, { outcome, output = '' }: EventOf<'result'>): void {
  if (outcome === 'unknown') return;
  const run: Run = { command: call.text, dir: call.dir, at: call.at, turn: state.turn };
  const steps = locatedSteps(state, run);
  const acting = steps.filter((step) => step.kind !== 'probe');
  const hidden = acting.some((step) => isCheck(step) && step.masked);
  // In `npm test | grep FAIL` the exit code is grep's, so only the output tells.
  const failed = hidden ? showsFailure(output) : outcome === 'failed';
  if (outcome === 'ok') {
    for (const path of steps.flatMap((step) => step.writes)) noteEdit(state, { path, at: call.at, by: 'shell' });
  }
  const [, sha, subject] = (acting.some((step) => step.tool === 'git commit') && COMMIT.exec(output)) || [];
  if (sha && subject) {
    const kept = state.commits.slice(-19, call.text.includes('--amend') ? -1 : undefined);
    state.commits = [...kept, { sha, subject, at: call.at }];
  }
  // A check that showed nothing, or that ran with the changes stashed, says nothing about them.
  const isUnseen =
    hidden && !failed && (outcome === 'failed' || (acting.some((step) => step.silenced) && !showsPass(output)));
  if (isUnseen || (acting.some(isCheck) && acting.some((step) => step.tool === 'git stash'))) return;

  const ran = failed ? suspects(steps) : acting;
  if (!ran.length) return;
  state.failures = state.failures.filter((failure) => !isCovered(state, failure, ran));
  if (!failed) {
    if (acting.some(isCheck))
      state.passes = [...state.passes.filter((pass) => pass.command !== run.command).slice(1 - MOST_RUNS), run];
    else if (acting.some((step) => !TOLD_ELSEWHERE.test(step.tool)) && !HAZARD.test(run.command))
      state.actions = [...state.actions.filter((old) => old.command !== run.command).slice(1 - MOST_RUNS), run];
  } else {
    state.failures = [...state.failures.slice(1 - MOST_RUNS), { ...run, output }];
    state.passes = state.passes.filter((pass) => !isCovered(state, run, locatedSteps(state, pass)));
  }
}

export function expireFailures(state: State): void {
  state.failures = state.failures.filter((failure) => {
    const kind = suspects(locatedSteps(state, failure))[0]?.kind ?? 'program';
    return (kind !== 'chore' && kind !== 'program') || state.turn - failure.turn <= TURNS_KEPT[kind];
  });
}

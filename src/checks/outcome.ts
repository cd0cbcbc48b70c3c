import type { EventOf } from '../journal/events.ts';
import type { Run } from '../journal/records.ts';
import { isOutside, noteEdit, noteRemoval, relativePath } from '../work/files.ts';
import type { Call, State } from '../work/state.ts';
import { noteWorkBranch } from '../work/state.ts';
import { turnAt, workAt } from '../work/turns.ts';
import { readEvidence } from './evidence.ts';
import { isFailedCheck, isRepeatedBy, isSuperseded, stepsOfRun, supersedes } from './failures.ts';
import { COMMIT } from './output.ts';
import { findOpenings, noteOpened } from './pull-requests.ts';
import type { Step } from './steps.ts';
import { isCheck, parseCommand } from './steps.ts';

const MOST_RUNS = 12;
const MOST_COMMITS = 20;

/** A reader may take a listed command for one that it can run again. */
const HAZARD =
  /--no-verify|--force\b|push -f|reset --hard|rm -rf|clean -f|checkout -- |drop (?:table|database)|\b(?:HUSKY|LEFTHOOK)=0/i;
/** The lists of commits and files say what these did. */
const TOLD_ELSEWHERE = /^(?:git (?:add|commit|fetch)|mkdir|touch|chmod)$/;
/** A reset to some commit other than HEAD, which takes commits off the branch. */
const RESET = /\bgit (?:-[Cc] \S+ )*reset (?:--(?:soft|mixed|hard) (?!HEAD(?![~^]))[\w@]|HEAD[~^])/;
const GIT_COMPLAINS = /^(?:! \[(?:remote )?rejected\]|error: failed to push|nothing to commit|no changes added)/m;
const COMMIT_BRANCH = /^\[(\S+) [0-9a-f]{7,40}\] /m;
const SUBJECT = /\bcommit\b.*? -\w*m ?["'](?:\$\(cat <<.*\n)?\s*([^\n"']+)/;

/** Whether a command does more than look. */
export const isAction = (command: string): boolean => parseCommand(command, '.').some(({ kind }) => kind !== 'probe');

/** A check of named files has said all with its exit code. */
const namesItsFiles = (step: Step): boolean =>
  isCheck(step) &&
  !step.masked &&
  !step.isFiltered &&
  step.targets.length > 0 &&
  step.targets.every((target) => /\.\w+$/.test(target));

/** Whether a command that succeeded still has output worth reading. Adapters skip the rest unparsed. */
export const needsOutput = (command: string): boolean =>
  parseCommand(command, '.').some(
    (step) => step.tool === 'git commit' || (step.kind !== 'probe' && step.kind !== 'chore' && !namesItsFiles(step)),
  ) || findOpenings(command).length > 0;

export const isOwnCommand = (command: string): boolean =>
  /(?:^|[\s/;&])(?:sc|(?:session|codex)-continuity)['"]? [a-z]/.test(command);

type Verdict = 'passed' | 'failed' | 'unknown' | 'not-run';

const isStash = ({ tool, targets }: Step): boolean => tool === 'git stash' && !/^(?:list|show)$/.test(targets[0] ?? '');

/** A check that ran with the changes stashed says nothing about them. A later edit or turn is work on what is there. */
const isStashed = ({ stashedAt, files }: State, steps: Step[]): boolean =>
  steps.some(isStash) || (stashedAt !== undefined && (files.at(-1)?.at ?? 0) < stashedAt);

function noteStash(state: State, steps: Step[], at: number, hasSucceeded: boolean): void {
  for (const { targets } of steps.filter(isStash)) {
    // A `pop` that conflicts has brought the changes back all the same.
    if (/^(?:pop|apply|drop|clear|branch)$/.test(targets[0] ?? '')) state.stashedAt = undefined;
    else if (hasSucceeded) state.stashedAt = at;
  }
}

/** In `npm test && git push`, a complaint of git's shows that the tests passed. Returns the line's two parts. */
function splitAfterCheck({ text, dir }: Call, { outcome, output = '', evidence }: EventOf<'result'>): string[] {
  const gitAt = text.indexOf(' && git ');
  if (outcome !== 'failed' || gitAt < 0 || evidence?.verdict !== 'passed' || !GIT_COMPLAINS.test(output)) return [];
  const parts = [text.slice(0, gitAt), text.slice(gitAt + ' && '.length)];
  const [before, after] = parts.map((part) => parseCommand(part, dir).some(isCheck));
  return before && !after ? parts : [];
}

/** By the exit code where that is the check's own, and otherwise by the output. */
function judgeRun(
  state: State,
  { evidence, by }: Run,
  acting: Step[],
  { outcome, output }: EventOf<'result'>,
): Verdict {
  const checks = acting.filter(isCheck);
  const shown = evidence?.verdict;
  if (shown === 'not-run' && (outcome !== 'ok' || checks.some(({ masked }) => masked))) return shown;
  if (checks.length && isStashed(state, acting)) return 'not-run';
  if (outcome === 'unknown') return by === 'person' && checks.length && shown ? shown : 'unknown';
  // In `npm test | grep FAIL` the exit code is grep's.
  if (!(checks.length ? checks : acting.slice(-1)).some(({ masked }) => masked))
    return outcome === 'ok' ? 'passed' : 'failed';
  if (!checks.length) return outcome === 'ok' ? 'passed' : 'unknown';
  // A `grep` that finds nothing fails, and all that is printed is its exit code.
  if (outcome === 'failed' && !output) return 'unknown';
  if (shown) return shown;
  // Compilers and linters say nothing when all is well, and `head` or `tail` would have let a complaint through.
  const isQuiet = outcome === 'ok' && evidence && !evidence.isUnclear;
  const isQuietPass = isQuiet && checks.every(({ silenced, isSifted }) => !silenced && !isSifted);
  return isQuietPass ? 'passed' : 'unknown';
}

function forgetCommits(state: State, count: number): void {
  const gone = state.commits.splice(-count);
  for (const { work } of state.messages)
    if (work?.commits)
      work.commits = work.commits.filter(
        (commit) => !gone.some(({ sha, subject }) => sha === commit.sha && subject === commit.subject),
      );
}

function noteCommit(state: State, call: Call, { outcome, output = '' }: EventOf<'result'>, step: Step): void {
  const [, sha = '', printed] = COMMIT.exec(output) ?? [];
  // `git commit -q` prints nothing.
  const subject = printed ?? (outcome === 'ok' && !step.masked ? SUBJECT.exec(call.text)?.[1] : undefined);
  if (!subject || state.commits.some(({ at }) => at === call.at)) return;
  noteWorkBranch(state);
  if (call.text.includes('--amend')) forgetCommits(state, 1);
  // The log names the branch of the session's folder, and the commit may have been made in a work tree under it.
  const branch = isOutside(relativePath(state.roots, step.dir)) ? undefined : COMMIT_BRANCH.exec(output)?.[1];
  state.commits = [...state.commits, { sha, subject, at: call.at, branch }]
    .sort((a, b) => a.at - b.at)
    .slice(-MOST_COMMITS);
  const work = workAt(state, call.at);
  work.commits = [...(work.commits ?? []).slice(-4), { sha, subject }];
}

const withLatest = <T extends Run>(runs: T[], run: T): T[] =>
  [...runs.filter(({ command }) => command !== run.command), run].sort((a, b) => a.at - b.at).slice(-MOST_RUNS);

/** A command has started. Until it ends, the result of any failed check that it repeats is unknown. */
export function noteStart(state: State, { text, dir, at }: Call): void {
  if (!state.failures.length) return;
  const steps = parseCommand(text, dir).some(isCheck) && stepsOfRun(state, { command: text, dir, at, turn: 0 });
  if (!steps || isStashed(state, steps)) return;
  for (const failure of state.failures)
    if (failure.at < at && failure.by !== 'hook' && isRepeatedBy(state, failure, steps)) failure.rerun = true;
}

export function noteOutcome(state: State, call: Call, result: EventOf<'result'>): void {
  const [checked, rest] = splitAfterCheck(call, result);
  if (checked && rest) {
    noteOutcome(state, { ...call, text: checked }, { ...result, outcome: 'ok', output: undefined });
    noteOutcome(state, { ...call, text: rest }, { ...result, evidence: {} });
    return;
  }
  const { outcome, output = '' } = result;
  // Journals from before results had evidence kept the telling lines of every output that was read.
  const evidence = result.evidence ?? (result.output === undefined ? undefined : readEvidence(output));
  const run: Run = {
    command: call.text,
    dir: call.dir,
    at: call.at,
    turn: turnAt(state, call.at),
    by: call.by,
    evidence,
  };
  const steps = stepsOfRun(state, run);
  const acting = steps.filter((step) => step.kind !== 'probe');
  if (outcome === 'ok')
    for (const path of steps.flatMap((step) => step.writes)) noteEdit(state, { path, at: call.at, by: 'shell' });
  if (outcome === 'ok') for (const path of steps.flatMap((step) => step.removes)) noteRemoval(state, path, call.at);
  if (outcome === 'ok' && RESET.test(call.text))
    forgetCommits(state, Number(/HEAD~(\d+)/.exec(call.text)?.[1]) || (/HEAD[~^]/.test(call.text) ? 1 : MOST_COMMITS));
  const commit = acting.find((step) => step.tool === 'git commit');
  if (commit) noteCommit(state, call, result, commit);
  noteOpened(state, call, output);

  const verdict = call.by === 'hook' ? (outcome === 'ok' ? 'passed' : 'failed') : judgeRun(state, run, acting, result);
  if (!call.by) noteStash(state, acting, call.at, outcome === 'ok');
  const isCheckRun = isFailedCheck(state, run);
  if (verdict === 'not-run' || verdict === 'unknown' || (!acting.length && !isCheckRun)) return;
  state.failures = state.failures.filter((failure) => !supersedes(state, run, verdict === 'passed', failure));
  // This run has a result, and has left those failures as they were.
  for (const failure of state.failures)
    if (failure.rerun && isRepeatedBy(state, failure, steps)) failure.rerun = undefined;
  if (verdict === 'failed') {
    const failure = { ...run, output, evidence: evidence && { ...evidence, passed: undefined } };
    // Subagents' logs are read after the main one, so a later run may be known already.
    if ((isCheckRun || !call.by) && !isSuperseded(state, failure)) state.failures = withLatest(state.failures, failure);
    state.passes = state.passes.filter(
      (pass) => pass.at > run.at || !isRepeatedBy(state, run, stepsOfRun(state, pass)),
    );
  } else if (isCheckRun && call.by !== 'hook') state.passes = withLatest(state.passes, run);
  else if (!call.by && acting.some((step) => !TOLD_ELSEWHERE.test(step.tool)) && !HAZARD.test(run.command))
    state.actions = withLatest(state.actions, { ...run, evidence: undefined });
  if (isCheckRun && !call.by)
    workAt(state, run.at).checks = state.failures.some((old) => old.turn === run.turn && isFailedCheck(state, old))
      ? 'failed'
      : 'passed';
}

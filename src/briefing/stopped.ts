import { isOwnCommand } from '../checks/outcome.ts';
import type { Run } from '../journal/records.ts';
import { listSome } from '../text/clip.ts';
import { excerpt } from '../text/excerpt.ts';
import { inline, quote } from '../text/plain.ts';
import { relativePath } from '../work/files.ts';
import type { Call, State } from '../work/state.ts';
import { isMidTurn } from '../work/turns.ts';
import { commandLine } from './checks.ts';
import type { BriefingInput } from './input.ts';
import type { Section } from './section.ts';
import { shrink, titled } from './section.ts';

const TITLE = 'Where it stopped';
const MOST_ACTIONS = 3;

function haltLines(state: State): string[] {
  if (state.turnStatus === 'interrupt') return ['The person interrupted the last turn.'];
  if (state.turnStatus === 'error') return [`An API error ended the last turn: ${quote(state.error ?? '', 160)}`];
  // A resumed log may lack a call's result. The agent would not have acted and spoken again without one.
  const isLost = ({ at }: Call): boolean => state.turnStatus === 'replied' && state.actedAt > at;
  const calls =
    state.turnStatus === 'done'
      ? []
      : state.calls.filter((call) => !call.by && !isOwnCommand(call.text) && !isLost(call)).slice(-3);
  const running = calls.map(
    ({ tool, text }) =>
      `Started, with no result recorded: ${tool === 'edit' ? `an edit of ${inline(relativePath(state.roots, text), 200)}` : quote(text, 200)}`,
  );
  if (running.length || !isMidTurn(state)) return running;
  const askedAt = state.messages.findLast(({ via }) => via === 'prompt')?.at ?? 0;
  const hasBegun = state.lastReply?.turn === state.turn || state.actedAt >= askedAt;
  return [hasBegun ? 'The agent was still working on the latest request.' : 'The latest request had no reply yet.'];
}

/** What the agent did in a turn that has no final reply to tell of it. */
function actionLines(state: State): string[] {
  const { lastReply, turn, turnStatus } = state;
  const runs = state.actions.filter((run) => run.turn === turn);
  const listed = (some: Run[]): string =>
    some
      .slice(-MOST_ACTIONS)
      .map((run) => commandLine(state, run, 200))
      .join(', ');
  // Last words often announce a step, which a successor must not take a second time.
  const isLater = ({ at }: { at: number }): boolean =>
    turnStatus !== 'replied' && lastReply?.turn === turn && at > lastReply.at;
  const edited = state.files.filter((file) => isLater(file) && !file.removed).map(({ path }) => inline(path, 120));
  const since = [
    ...(edited.length ? [`edited ${listSome(edited, MOST_ACTIONS)}`] : []),
    ...(runs.some(isLater) ? [`ran ${listed(runs.filter(isLater))}`] : []),
  ];
  if ((state.files.at(-1)?.at ?? 0) > (runs.at(-1)?.at ?? 0)) since.reverse();
  // A long command means little when it is cut, a piped one only looked, and one of git's misleads without the next.
  const before = runs.filter((run) => !isLater(run) && run.command.length < 200 && !/[\n|]|\bgit /.test(run.command));
  return [
    ...(since.length ? [`After its last words the agent ${since.join(', and ')}.`] : []),
    ...(before.length ? [`Among its commands in this turn: ${listed(before)}`] : []),
  ];
}

function stateLines(state: State): string[] {
  const { failedEdit, planning } = state;
  return [
    // An agent that went on working, and then ended its turn, did not stop there.
    ...(failedEdit && (isMidTurn(state) || failedEdit.at >= state.actedAt)
      ? [
          `Its last patch of ${inline(failedEdit.path, 200)} failed, and was not applied: ${quote(failedEdit.output, 160)}`,
        ]
      : []),
    ...(planning ? ['The session was in plan mode, where nothing is changed until a plan is approved.'] : []),
  ];
}

/** What the conversation does not show of the session's end. */
export function stoppedSection({ state, measure, form }: BriefingInput): Section {
  const { account, recap } = state;
  const write = (limit: number): string => {
    const said = (text: string): string => quote(excerpt(text, limit));
    const queued = state.queue
      .filter(Boolean)
      .slice(-5)
      .map((text) => `Typed, but not yet delivered to the agent: ${said(text)}`);
    if (form === 'short') return titled(TITLE, queued);
    return titled(TITLE, [
      ...(account ? [`A model's account${state.turn ? ` (t${account.turn})` : ''}: ${said(account.text)}`] : []),
      ...(recap?.text && recap.turn === state.turn && recap.at >= state.actedAt
        ? [`A recap by the host's model: ${said(recap.text)}`]
        : []),
      ...(isMidTurn(state) && limit > 300 ? actionLines(state) : []),
      ...stateLines(state),
      ...haltLines(state),
      ...queued,
    ]);
  };
  return (room) => shrink(room, measure, 3000, write);
}

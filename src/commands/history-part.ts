import { type Placed, placeEvents } from '../journal/placed.ts';
import type { Session } from '../journal/session.ts';
import { apply } from '../work/fold.ts';
import { emptyState, type State } from '../work/state.ts';

/** Passing through a branch, as a session's start or its last checkpoint may, is no work on it. */
const WORK = new Set(['person', 'call', 'edit', 'save']);

function onlyOn(branch: string, state: State, work: Placed[]): State {
  const turns = new Set(work.filter((each) => each.branch === branch).map(({ turn }) => turn));
  const isOn = ({ at }: { at: number }): boolean =>
    (work.findLast(({ event }) => event.at <= at) ?? work[0])?.branch === branch;
  return {
    ...state,
    branch,
    // What an earlier release copied into it led to its first turn.
    messages: state.messages.filter(({ from, turn }) => turns.has(from ? 1 : turn)),
    commits: state.commits.filter(isOn),
    files: state.files.filter(isOn),
  };
}

/** A session as it stood at `until`, or when it last left `branch`, with only that branch's work. Nothing if it has none. */
export function partOf(session: Session, until: number, branch: string | undefined): State | undefined {
  const placed = placeEvents(session.events()).filter(
    ({ event }) => event.type === 'open' || (event.at <= until && event.type !== 'join'),
  );
  const work = placed.filter(({ event }) => WORK.has(event.type));
  const last = work.findLast((each) => branch === undefined || each.branch === branch);
  if (!last) return undefined;
  // The turn's reply belongs to its work, even if the turn ended on another branch.
  const next = work.slice(work.indexOf(last) + 1).find(({ turn, event }) => turn > last.turn || event.type === 'save');
  const state = emptyState(session.id);
  for (const { event } of next ? placed.slice(0, placed.indexOf(next)) : placed) apply(state, event);
  return branch === undefined ? state : onlyOn(branch, state, work);
}

import { findHost } from '../../hosts/registry.ts';
import type { Session } from '../../journal/session.ts';
import { callsToday, listCalls } from '../../store/curator-calls.ts';
import { uncuratedSize } from './curation.ts';

/** How much dialogue has to be new for a call: after a turn, and when the context is about to be lost. */
export const NEW_DIALOGUE = { turn: 12_000, ending: 3000 };

/** Whether a call that nobody waits for should be made now. A failed one counts, so only new dialogue brings another. */
export function isCallDue({ project, latest: state, id, isStored }: Session, least: number): boolean {
  const { curator, curatorCallsPerDay } = project.settings;
  if (!curator || !isStored || (curator === true && !findHost(state.source)?.askCheaply)) return false;
  if (uncuratedSize(state, 0) < least) return false;
  const tried = listCalls().findLast(({ session }) => session === id)?.until ?? 0;
  return uncuratedSize(state, tried) >= least && callsToday().length < curatorCallsPerDay;
}

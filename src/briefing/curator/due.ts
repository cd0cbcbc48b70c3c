import { findHost } from '../../hosts/registry.ts';
import type { Session } from '../../journal/session.ts';
import { callsToday, listCalls } from '../../store/curator-calls.ts';
import { bareInput } from '../gather.ts';
import { listUnread } from './lines.ts';

/** How much has to be new in the turns that do not fit whole, for a call: after a turn, and when the context is about to be lost. */
export const NEW_DIALOGUE = { turn: 12_000, ending: 3000 };

/** Whether a call that nobody waits for should be made now. A failed one counts, so only new dialogue brings another. */
export function isCallDue({ project, latest: state, id, isStored }: Session, least: number): boolean {
  const { curator, curatorCallsPerDay, budget } = project.settings;
  if (!curator || !isStored || (curator === true && !findHost(state.source)?.askCheaply)) return false;
  // Laying out a briefing takes time, and a conversation this short needs none to be ruled out.
  if (state.dialogueSize < least) return false;
  const tried = listCalls().findLast(({ session }) => session === id)?.until ?? 0;
  const unread = listUnread(bareInput(state, budget)).filter(({ message }) => !message.from && message.at > tried);
  return unread.reduce((sum, { text }) => sum + text.length, 0) >= least && callsToday().length < curatorCallsPerDay;
}

import type { Retraction } from './fact.ts';
import type { FactLog } from './log.ts';

// What `clear` has left in the log, so that nothing comes back from a host's log or from another machine.

/** When a session was last cleared, and how long its host's log was then, if that is known. */
export interface Clearing {
  at: number;
  end?: number;
}

export const listClearings = (log: FactLog): Retraction[] => log.retractions('"reason":"cleared"');

/** The last `clear` on this machine that took a session, alone or with all others of its work tree. */
export function clearingOf(log: FactLog, id: string, tree: string): Clearing | undefined {
  const own = listClearings(log)
    .filter((each) => each.logs?.[id] !== undefined || each.tree === tree)
    .sort((a, b) => a.at - b.at);
  const last = own.at(-1);
  return last && { at: last.at, end: own.findLast(({ logs }) => logs?.[id] !== undefined)?.logs?.[id] };
}

export const wasCleared = (log: FactLog, id: string): boolean => listClearings(log).some(({ of }) => of.includes(id));

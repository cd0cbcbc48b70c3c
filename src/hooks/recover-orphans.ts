import { messageOf } from '../errors.ts';
import type { SessionEvent } from '../journal/events.ts';
import type { Session } from '../journal/session.ts';
import { isRunning } from '../journal/status.ts';
import { listOpenSessions, type OpenSession, removeOpenSession } from '../store/open-sessions.ts';
import { isAlive, isSameProcess } from '../system/processes.ts';
import { HOUR, MINUTE } from '../text/time.ts';
import type { HookContext } from './context.ts';
import { saveSession } from './save-session.ts';

const MOST_RECOVERED = 6;
const MOST_KEPT = 30;

export interface Recovery {
  /** Sessions that may still be running. */
  open: OpenSession[];
  /** The session that this one follows in the same terminal. */
  cleared?: { entry: OpenSession; session: Session };
}

/** Saves what sessions without a living host left in their logs, since no hook of theirs will. */
export function recoverOrphanedSessions({ call, project, entry: own }: HookContext): Recovery {
  const recovery: Recovery = { open: [] };
  const others = listOpenSessions(project.root).filter(({ id }) => id !== own.id);
  const drop = (entry: OpenSession): boolean => project.tryInUserFolder(() => removeOpenSession(entry));
  let recovered = 0;
  for (const [i, entry] of others.entries()) {
    const isHere = isSameProcess(entry.process, own.process);
    const isReplaced = isHere && !entry.ended && call.host.endsLate?.isOneSessionPerProcess();
    if (isRunning(entry) && !isReplaced) recovery.open.push(entry);
    else if (i >= MOST_KEPT) drop(entry);
    else if (recovered++ < MOST_RECOVERED) {
      const isJustCleared = entry.ended === 'clear' && Date.now() - entry.at < MINUTE;
      const isBefore = call.start === 'clear' && (entry.process && own.process ? isHere : isJustCleared);
      const end: SessionEvent[] = isReplaced
        ? [{ type: 'end', at: Date.now(), reason: call.start === 'clear' ? 'clear' : 'other' }]
        : [];
      try {
        const session = saveSession(project, entry, ({ ended }) =>
          // Its own SessionEnd may have been unable to save.
          entry.ended && !ended ? [{ type: 'end', at: entry.at, reason: entry.ended }] : end,
        );
        if (isBefore) recovery.cleared ??= { entry, session };
        // With no process to look for, a session that has done nothing yet may be just beginning.
        const mayLive = !entry.ended && isAlive(entry.process) === undefined && Date.now() - entry.at < HOUR;
        const isNeeded = !session.isStored && (session.latest.turn > 0 || mayLive);
        if (isBefore || !(isNeeded || isJustCleared)) drop(entry);
      } catch (error) {
        project.warn(messageOf(error));
        drop(entry);
      }
    }
  }
  return recovery;
}

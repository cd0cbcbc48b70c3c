import { messageOf } from '../../errors.ts';
import type { SessionEvent } from '../../session/events.ts';
import type { Session } from '../../store/session.ts';
import { removeTicket, type Ticket, ticketsFor } from '../../store/tickets.ts';
import { isAlive, isSameProcess } from '../../system/processes.ts';
import { HOUR, MINUTE } from '../../text/time.ts';
import { isRunning } from '../inheritance.ts';
import type { Arrival } from './arrive.ts';
import { takeIn } from './take-in.ts';

const MOST_ADOPTED = 6;
const MOST_KEPT = 30;

export interface Leftovers {
  /** The tickets of sessions that may still be running. */
  open: Ticket[];
  /** The session that this one follows in the same terminal. */
  cleared?: { ticket: Ticket; session: Session };
}

/** Saves what sessions without a living host left in their logs, since no hook of theirs will. */
export function adoptLeftovers({ call, project, ticket: own, deadline }: Arrival): Leftovers {
  const leftovers: Leftovers = { open: [] };
  const others = ticketsFor(project.root).filter(({ id }) => id !== own.id);
  const drop = (ticket: Ticket): void => project.tryInUserFolder(() => removeTicket(ticket));
  let adopted = 0;
  for (const [i, ticket] of others.entries()) {
    const isHere = isSameProcess(ticket.process, own.process);
    const isReplaced = isHere && !ticket.ended && call.host.endsSessionsLate;
    if (isRunning(ticket) && !isReplaced) leftovers.open.push(ticket);
    else if (i >= MOST_KEPT) drop(ticket);
    else if (adopted++ < MOST_ADOPTED) {
      const isJustCleared = ticket.ended === 'clear' && Date.now() - ticket.at < MINUTE;
      const isBefore = call.start === 'clear' && (ticket.process && own.process ? isHere : isJustCleared);
      const end: SessionEvent[] = isReplaced
        ? [{ type: 'end', at: Date.now(), reason: call.start === 'clear' ? 'clear' : 'other' }]
        : [];
      try {
        const { latest } = takeIn(project, ticket, deadline, () => end);
        if (isBefore) leftovers.cleared ??= { ticket, session: latest };
        // With no process to look for, a session that has done nothing yet may be just beginning.
        const mayLive = !ticket.ended && isAlive(ticket.process) === undefined && Date.now() - ticket.at < HOUR;
        const isNeeded = latest.isStored ? false : latest.state.turn > 0 || mayLive;
        if (isBefore || !(isNeeded || isJustCleared)) drop(ticket);
      } catch (error) {
        project.warn(messageOf(error));
        drop(ticket);
      }
    }
  }
  return leftovers;
}

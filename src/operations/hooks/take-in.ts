import type { SessionEvent } from '../../session/events.ts';
import type { Project } from '../../store/project.ts';
import type { Session } from '../../store/session.ts';
import type { Ticket } from '../../store/tickets.ts';
import { type CaughtUp, catchUp, openTicket, persist } from '../checkpoint.ts';
import { footprintOf, inheritById, inheritIfRelated } from '../inheritance.ts';
import { settleRollover } from '../takeover.ts';

/** What every hook does: read the log on, add what the hook itself knows, see whose work this continues, and save. */
export function takeIn(
  project: Project,
  ticket: Ticket,
  deadline: number,
  known: (session: Session) => SessionEvent[] = () => [],
): CaughtUp {
  const session = openTicket(project, ticket, 'try');
  const footprint = footprintOf(session.state);
  const caughtUp = catchUp(session, deadline);
  const events = known(caughtUp.latest);
  if (events.length) for (const each of new Set([session, caughtUp.latest])) each.record(events);
  if (session.isStored) {
    settleRollover(session, ticket, deadline);
    inheritById(session, ticket.continues, deadline);
    if (footprintOf(session.state) !== footprint) inheritIfRelated(session, deadline);
  }
  persist(session, caughtUp);
  if (caughtUp.unrecognised)
    project.warn(`nothing in ${ticket.log} was recognised; its format may have changed. Upgrade session-continuity.`);
  return caughtUp;
}

import { settleRollover } from '../handoff/take-over.ts';
import { persist, sync } from '../journal/catch-up.ts';
import type { SessionEvent } from '../journal/events.ts';
import { loadOpenSession } from '../journal/open.ts';
import type { Session } from '../journal/session.ts';
import { listCarriers } from '../store/notices.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { footprintOf, inheritById, joinPiece } from '../work/join.ts';
import type { State } from '../work/state.ts';
import { takeOverFrom } from './catch-up.ts';

/** What every hook does: sync with the log, add what the hook itself knows, see whose work this continues, and save. */
export function saveSession(
  project: Project,
  entry: OpenSession,
  known: (state: State) => SessionEvent[] = () => [],
): Session {
  const session = loadOpenSession(project, entry, 'try');
  const footprint = footprintOf(session.state);
  const events = known(sync(session).latest);
  if (events.length) session.record(events);
  if (session.isStored) {
    settleRollover(session, entry);
    inheritById(session, entry.continues);
    if (footprintOf(session.state) !== footprint) joinPiece(session);
    // Where no prompt hook runs, this is how work from another tab gets into this session's memory.
    takeOverFrom(session, listCarriers(entry.id));
  }
  persist(session);
  return session;
}

import { settleRollover } from '../handoff/take-over.ts';
import { sync } from '../journal/catch-up.ts';
import type { SessionEvent } from '../journal/events.ts';
import { loadOpenSession } from '../journal/open.ts';
import type { Session } from '../journal/session.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { chooseWork, footprintOf } from '../work/choose.ts';
import { persist } from '../work/persist.ts';
import { openIndex } from '../work/session-index.ts';
import type { State } from '../work/state.ts';
import { rewindParent } from './rewound-parent.ts';

/** What every hook does: sync with the log, add what the hook itself knows, see whose work this continues, and save. */
export function saveSession(
  project: Project,
  entry: OpenSession,
  known: (state: State) => SessionEvent[] = () => [],
): Session {
  // Opened before the journal grows, or the index would find its row out of date and load the session a second time.
  const index = openIndex(project);
  const session = loadOpenSession(project, entry, 'try');
  const footprint = footprintOf(session.state);
  const events = known(sync(session).latest);
  if (events.length) session.record(events);
  if (session.isStored || session.latest.turn > 0) {
    index.note(session);
    settleRollover(session, entry);
    rewindParent(session, entry);
    if (footprintOf(session.state) !== footprint)
      chooseWork(session, { continues: session.state.hasLeft ? undefined : entry.continues });
  }
  persist(session);
  return session;
}

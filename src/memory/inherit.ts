import { withoutForgotten } from '../session/forget.ts';
import { continues, inheritanceEvent } from '../session/inherit.ts';
import type { State } from '../session/state.ts';
import { listTombstones, overrideLog } from '../store/overrides.ts';
import type { Session } from '../store/session.ts';
import { isOwnSession, readSummaries } from '../store/session-index.ts';
import { openSession } from './open.ts';
import { isRunning } from './status.ts';
import { persist } from './sync.ts';

/** Makes `session` continue `earlier`. Doing so twice changes nothing. */
export function inherit(session: Session, earlier: State): void {
  if (!session.state.ancestors.includes(earlier.id)) inheritAgain(session, earlier);
}

/** Takes over what `earlier` holds now, also when it has gone on since it was first inherited from. */
export function inheritAgain(session: Session, earlier: State): void {
  if (earlier.id === session.id) return;
  session.record([
    inheritanceEvent(withoutForgotten(earlier, listTombstones(overrideLog(session.project).read())), Date.now()),
  ]);
}

export function inheritById(session: Session, id: string | undefined): void {
  const earlier = id && !session.state.ancestors.includes(id) ? openSession(session.project, id, 'read') : undefined;
  if (earlier) inherit(session, earlier.latest);
}

/** What inheritance depends on. Stop looks for an earlier session only when this has changed. */
export const footprintOf = ({ files, spec, turn }: State): string => `${files.length} ${spec?.ref} ${turn > 0}`;

/** Continues the latest earlier session that worked on the same spec or files. */
export function inheritIfRelated(session: Session): void {
  const { project, state, id } = session;
  if (!session.isStored) return;
  // A session that was briefed from a host's log brings that log into the store.
  if (state.briefedFrom && session.canWrite && !project.memory.has(`sessions/${state.briefedFrom}`)) {
    const source = openSession(project, state.briefedFrom, 'try');
    if (source) persist(source);
  }
  const related = readSummaries(project).find(
    (summary) => summary.id !== id && summary.real && continues(state, summary) && !isRunning(summary),
  );
  if (related && !state.ancestors.includes(related.id) && isOwnSession(project, related.id))
    inheritById(session, related.id);
}

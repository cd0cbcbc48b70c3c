import { join } from 'node:path';
import { clearingOf, listClearings } from '../facts/clearings.ts';
import { findHost } from '../hosts/registry.ts';
import { MEMORY } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { tryStat } from '../system/files.ts';
import { MOVED, SET_ASIDE } from '../work/state.ts';
import type { LogSource } from './ingest.ts';
import { ingest } from './ingest.ts';
import type { Session } from './session.ts';

function findLogSource({ project, state, id }: Session): LogSource | undefined {
  const reader = findHost(state.source)?.logs;
  // A copy of a project must not read on in the original's log.
  const [origin = project.root] = state.roots;
  if (
    !reader ||
    state.ended === MOVED ||
    state.ended === SET_ASIDE ||
    (origin !== project.root && tryStat(join(origin, MEMORY, 'sessions', id)))
  )
    return undefined;
  const log = state.log && (reader.stat(state.log) ? state.log : reader.find(id));
  const facts = factLog(project);
  return log
    ? { reader, log, clearing: clearingOf(facts, id, project.tree), dropped: listClearings(facts) }
    : undefined;
}

/** Reads what is new in the session's log. Sessions from `openSession` and `resolveSession` have had this done. */
export function sync(session: Session, deadline = session.project.deadline): Session {
  const source = findLogSource(session);
  if (source && ingest(session, source, deadline).unrecognised && session.canWrite)
    session.project.warn(
      `nothing in ${source.log} was recognised; its format may have changed. Upgrade session-continuity.`,
    );
  return session;
}

import { join } from 'node:path';
import { syncDecisions } from '../decisions/registry.ts';
import { findHost } from '../hosts/registry.ts';
import { mirrorJournal } from '../store/archive.ts';
import type { LogSource } from '../store/ingest.ts';
import { ingest } from '../store/ingest.ts';
import { lastClearing, overrideLog } from '../store/overrides.ts';
import { MEMORY } from '../store/project.ts';
import type { Session } from '../store/session.ts';
import { writeSummary } from '../store/session-index.ts';
import { tryStat } from '../system/files.ts';
import { showInSessionFile } from './session-md.ts';

function findLogSource({ project, state, id }: Session): LogSource | undefined {
  const reader = findHost(state.source)?.logs;
  // A copy of a project must not read on in the original's log.
  const [origin = project.root] = state.roots;
  if (!reader || (origin !== project.root && tryStat(join(origin, MEMORY, 'sessions', id)))) return undefined;
  const log = state.log && (reader.stat(state.log) ? state.log : reader.find(id));
  return log ? { reader, log, clearing: lastClearing(overrideLog(project).read()) } : undefined;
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

/** Brings everything that derives from the journal up to date: the snapshot, the index, the copies and SESSION.md. */
export function persist(session: Session, { askGit = false } = {}): void {
  while (session.flush()) {
    session.attempt(() => {
      writeSummary(session);
      mirrorJournal(session);
      overrideLog(session.project).sync();
      syncDecisions(session.project);
      showInSessionFile(session, askGit);
    });
    // Hooks overlap. If one has journalled more meanwhile, we may just have replaced its newer files, so we write again.
    session.refresh();
  }
}

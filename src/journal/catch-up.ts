import { join } from 'node:path';
import { syncRules } from '../facts/lasting-rules.ts';
import { clearingOf, overrideLog } from '../facts/overrides.ts';
import { syncDecisions } from '../facts/pinned.ts';
import { showInSessionFile, stateInBrief } from '../facts/session-md.ts';
import { withdrawalLog } from '../facts/withdrawals.ts';
import { findHost } from '../hosts/registry.ts';
import { mirrorJournal } from '../store/archive.ts';
import { MEMORY, type Project } from '../store/project.ts';
import { writeSummary } from '../store/session-index.ts';
import { tryStat } from '../system/files.ts';
import { alertOtherTabs } from '../work/other-tabs.ts';
import { MOVED } from '../work/state.ts';
import type { LogSource } from './ingest.ts';
import { ingest } from './ingest.ts';
import type { Session } from './session.ts';

function findLogSource({ project, state, id }: Session): LogSource | undefined {
  const reader = findHost(state.source)?.logs;
  // A copy of a project must not read on in the original's log.
  const [origin = project.root] = state.roots;
  if (!reader || state.ended === MOVED || (origin !== project.root && tryStat(join(origin, MEMORY, 'sessions', id))))
    return undefined;
  const log = state.log && (reader.stat(state.log) ? state.log : reader.find(id));
  return log
    ? {
        reader,
        log,
        clearing: clearingOf(overrideLog(project).read(), id),
        dropped: overrideLog(project)
          .read()
          .filter((override) => override.type === 'drop'),
      }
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

/** Copies to the user's folder what a sandboxed command could write only into the project. */
export function syncCopies(project: Project): void {
  overrideLog(project).sync();
  withdrawalLog(project).sync();
  syncRules(project);
  syncDecisions(project);
}

/** Brings everything that derives from the journal up to date: the snapshot, the index, the copies and SESSION.md. */
export function persist(session: Session, { askGit = false } = {}): void {
  while (session.flush()) {
    session.attempt(() =>
      session.project.tryDerived(() => {
        writeSummary(session.project, stateInBrief(session.project, session.latest));
        mirrorJournal(session);
        syncCopies(session.project);
        showInSessionFile(session, askGit);
        session.project.tryInUserFolder(() => alertOtherTabs(session));
      }),
    );
    // Hooks overlap. If one has journalled more meanwhile, we may just have replaced its newer files, so we write again.
    session.refresh();
  }
}

import type { SessionSummary } from '../session/summary.ts';
import { listSiblings } from '../store/archive.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { Session } from '../store/session.ts';
import { IDLE_LIMIT, isOwnSession, readSummaries, storedIds, writeSummary } from '../store/session-index.ts';
import { withWholePiece } from './inherit.ts';
import { openSession } from './open.ts';
import type { PlacedPiece } from './pieces.ts';
import { archivedSummaries, joinTrees, summaryOf } from './pieces.ts';
import { stateInBrief } from './session-md.ts';

function allSummaries(tree: Project): SessionSummary[] {
  const settled = readSummaries(tree).filter(({ id, ended, progress }) => ended && progress && isOwnSession(tree, id));
  const known = new Set(settled.flatMap(({ id, progress }) => [id, ...(progress?.ancestors ?? [])]));
  const open = listOpenSessions(tree.root).map(({ id }) => id);
  const others = new Set([...storedIds(tree).filter((id) => !known.has(id)), ...open]);
  const loaded = [...others].flatMap((id) => {
    const session = openSession(tree, id, 'read');
    const mayBeOpen =
      session && Date.now() - session.latest.lastAt < IDLE_LIMIT && tree.memory.has(`recent/${id}.json`);
    return session ? [summaryOf(mayBeOpen ? withWholePiece(session) : session)] : [];
  });
  return [...settled.filter(({ id }) => !others.has(id)), ...loaded];
}

/** Every piece of the repository. Sessions that run or have crashed are read up to their logs' ends. */
export const listAllPieces = (project: Project): PlacedPiece[] =>
  joinTrees([
    { tree: project, summaries: [...allSummaries(project), ...archivedSummaries(project)] },
    ...listSiblings(project).map((tree) => ({ tree, summaries: allSummaries(tree) })),
  ]);

/** The first release linked fewer sessions, and its summaries say nothing of pieces of work. */
export function upgradeIndex(project: Project): void {
  const old = readSummaries(project).filter(({ id, progress }) => !progress && isOwnSession(project, id));
  const isInTime = (): boolean => Date.now() < project.deadline;
  const sessions = old.reverse().flatMap(({ id }) => (isInTime() ? [new Session(project, id, 'try').load()] : []));
  const store = (session: Session): void => {
    session.flush();
    session.attempt(() => writeSummary(project, stateInBrief(project, session.state)));
  };
  for (const session of sessions) store(session);
  for (const session of sessions) if (isInTime()) store(withWholePiece(session));
}

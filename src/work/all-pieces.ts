import { stateInBrief } from '../facts/session-md.ts';
import { openSession } from '../journal/open.ts';
import { Session } from '../journal/session.ts';
import { isImported, listSiblings } from '../store/archive.ts';
import { listCatalogue } from '../store/catalogue.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { isOwnSession, newestFirst, readSummaries, writeSummary } from '../store/session-index.ts';
import { withWholePiece } from './join.ts';
import type { PlacedPiece } from './standing.ts';
import { joinTrees, summaryOf } from './standing.ts';
import type { SessionSummary } from './summary.ts';

/** The summaries of a work tree's recent sessions, and of those that run or have crashed as of their logs' ends. */
function currentSummaries(tree: Project): SessionSummary[] {
  const indexed = readSummaries(tree).filter(({ id }) => isOwnSession(tree, id));
  const unsettled = new Set(
    [...indexed.filter(({ progress }) => !progress), ...listOpenSessions(tree.root)].map(({ id }) => id),
  );
  const loaded = [...unsettled]
    .flatMap((id) => openSession(tree, id, 'read') ?? [])
    .map((session) => summaryOf(withWholePiece(session)));
  return [...indexed.filter(({ id }) => !unsettled.has(id)), ...loaded];
}

/** The repository's pieces that are recent or may be open, or with `withOld` all. Imported sessions are in none. */
export function listAllPieces(project: Project, withOld = false): PlacedPiece[] {
  const trees = [project, ...listSiblings(project)].map((tree) => ({ tree, summaries: currentSummaries(tree) }));
  const known = new Set(
    trees.flatMap(({ summaries }) => summaries.flatMap(({ id, progress }) => [id, ...(progress?.ancestors ?? [])])),
  );
  for (const { id, summary, session } of newestFirst(listCatalogue(project))) {
    if (known.has(id) || isImported(session) || !(summary || withOld)) continue;
    const full = summary ?? summaryOf(session.copy().load());
    for (const ancestor of full.progress?.ancestors ?? []) known.add(ancestor);
    trees.find(({ tree }) => tree.root === session.project.root)?.summaries.push(full);
  }
  return joinTrees(trees);
}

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

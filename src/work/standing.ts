import { isAmong } from '../briefing/files.ts';
import type { OtherWork } from '../briefing/input.ts';
import { overrideLog } from '../facts/overrides.ts';
import { stateInBrief } from '../facts/session-md.ts';
import type { Session } from '../journal/session.ts';
import { archivedSessions, listSiblings } from '../store/archive.ts';
import type { Project } from '../store/project.ts';
import { IDLE_LIMIT, recentSummaries } from '../store/session-index.ts';
import { findStash, fromRoot } from './drift.ts';
import { isOutside } from './files.ts';
import type { IsWorkBranch, Piece } from './pieces.ts';
import { filesOf, groupIntoPieces, withUniqueNames } from './pieces.ts';
import { type SessionSummary, summarizeSession } from './summary.ts';

/** A piece of work, in the work tree that stores it. */
export interface PlacedPiece extends Piece {
  project: Project;
}

export const workBranchTest =
  ({ git }: Project): IsWorkBranch =>
  (branch): branch is string =>
    branch !== undefined && !git.isDefaultBranch(branch);

const listClosings = (project: Project): { at: number; sessions: string[] }[] =>
  overrideLog(project)
    .read()
    .filter((override) => override.type === 'close');

export function piecesOf(project: Project, summaries: SessionSummary[]): PlacedPiece[] {
  const closedAt = new Map(
    listClosings(project).flatMap(({ at, sessions }) => sessions.map((id) => [id, at] as const)),
  );
  return groupIntoPieces(summaries, workBranchTest(project), closedAt).map((piece) => ({ ...piece, project }));
}

/** Closed with `work done`. A later edit or saved note by a session that continues it opens it again. */
export const isClosed = ({ project, sessions, changedAt }: PlacedPiece): boolean =>
  listClosings(project).some(
    (closing) => closing.at >= changedAt && closing.sessions.some((id) => sessions.includes(id)),
  );

/** Where git gives no answer, a piece is open: a line too many costs less than work that is out of sight. */
export function isOpen(piece: PlacedPiece): boolean {
  const { project, head, changedAt, lastAt } = piece;
  if (!changedAt || Date.now() - lastAt > IDLE_LIMIT || isClosed(piece)) return false;
  const files = filesOf(piece).filter((path) => !isOutside(path));
  if (head.progress?.pending || !filesOf(piece).length) return true;
  if (head.progress?.committed) return false;
  const changes = Date.now() < project.deadline ? project.git.changes() : undefined;
  const dirty = changes?.map(({ path }) => ({ path: fromRoot(project, path) }));
  return !dirty || files.some((path) => isAmong(path, dirty)) || findStash(project, files, changedAt) !== undefined;
}

export const summaryOf = (session: Session): SessionSummary =>
  summarizeSession(stateInBrief(session.project, session.latest));

/** Summaries of the sessions that removed work trees have left. */
export const archivedSummaries = (project: Project): SessionSummary[] =>
  archivedSessions(project).map((session) => summaryOf(session.load()));

/** The recent pieces of the repository's live work trees, the latest first. This is cheap enough for a hook. */
export function listRecentPieces(project: Project, own = recentSummaries(project)): PlacedPiece[] {
  const siblings = listSiblings(project).map((tree) => ({ tree, summaries: recentSummaries(tree) }));
  return joinTrees([{ tree: project, summaries: own }, ...siblings]);
}

/** Work can go on from one work tree to another, and then lies where its latest session does. */
export function joinTrees(trees: { tree: Project; summaries: SessionSummary[] }[]): PlacedPiece[] {
  const [first] = trees;
  if (!first) return [];
  const homes = new Map(trees.flatMap(({ tree, summaries }) => summaries.map(({ id }) => [id, tree] as const)));
  const pieces = piecesOf(
    first.tree,
    trees.flatMap(({ summaries }) => summaries),
  );
  return withUniqueNames(pieces.map((piece) => ({ ...piece, project: homes.get(piece.head.id) ?? first.tree })));
}

export const toOtherWork = (
  { name, branch, goal, next, lastAt, project }: PlacedPiece,
  reader: Project,
): OtherWork => ({
  name,
  branch,
  goal,
  next,
  lastAt,
  workTree: project.root === reader.root ? undefined : project.root,
});

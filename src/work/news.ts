import type { BranchStanding } from '../git/standing.ts';
import { listNotices, queueNotices } from '../store/notices.ts';
import { listOpenSessions, type OpenSession } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { shortHash } from '../text/words.ts';
import { type Collision, findCollisions } from './collisions.ts';
import { findPiece, type Piece } from './pieces.ts';
import { openIndex } from './session-index.ts';
import { standingOf } from './standing.ts';

// What happens to a piece of work from outside: its branch is merged, or its files are changed elsewhere.

export interface News {
  piece?: Piece;
  /** The standing of its branch, if that was merged. */
  merged?: BranchStanding;
  collisions: Collision[];
}

const MOST_TOLD = 300;

const keyOf = (collision: Collision, path: string): string =>
  shortHash(`${'piece' in collision ? collision.piece.sessions[0] : ''} ${path}`, 6);
const mergeKey = (piece: Piece): string => shortHash(`merged ${piece.ownBranch}`, 6);

/** The hashes by which an open session remembers that it was told. */
export const withTold = (told: string[] = [], { piece, merged, collisions }: News): string[] =>
  [
    ...new Set([
      ...told,
      ...collisions.flatMap((collision) => collision.paths.map((path) => keyOf(collision, path))),
      ...(piece && merged ? [mergeKey(piece)] : []),
    ]),
  ].slice(-MOST_TOLD);

export function readNews(piece: Piece | undefined, root: string): News {
  if (!piece) return { collisions: [] };
  const standing = piece.ownBranch ? standingOf(piece, true) : undefined;
  const merged = standing?.merged === 'yes' || standing?.merged === 'partly' ? standing : undefined;
  return { piece, merged, collisions: findCollisions(piece, root) };
}

/** Until a tab has work of its own, the work that it was briefed with counts. */
function pieceOfTab(project: Project, { id, briefedFrom, briefedAsFinished }: OpenSession): Piece | undefined {
  const row = openIndex(project).sessions.find((other) => other.id === id);
  if (row?.real || row?.works.length) return findPiece(project, row.member);
  return briefedAsFinished ? undefined : findPiece(project, briefedFrom);
}

/** What an open session has not been told yet, if anything. */
export function findUntold(project: Project, entry: OpenSession): News | undefined {
  const { piece, merged, collisions } = readNews(pieceOfTab(project, entry), entry.root);
  const told = new Set(entry.told);
  const fresh = collisions
    .map((each) => ({
      ...each,
      paths: each.paths.slice(0, MOST_TOLD / 3).filter((path) => !told.has(keyOf(each, path))),
    }))
    .filter(({ paths }) => paths.length);
  // A session that has left the branch needs no warning against going on with it.
  const isOnIt = (): boolean => project.sibling(entry.root).position().branch === piece?.ownBranch;
  const isNew = piece && merged && !told.has(mergeKey(piece)) && isOnIt();
  return isNew || fresh.length ? { piece, merged: isNew ? merged : undefined, collisions: fresh } : undefined;
}

/** Leaves a mark for each of the repository's open sessions that has news, so that only then does its next prompt start Node. */
export function alertOfNews(project: Project, own: OpenSession): void {
  const roots = new Set(openIndex(project).rows.flatMap(({ place }) => place.root ?? []));
  const others = listOpenSessions(...roots).filter(({ id }) => id !== own.id);
  for (const entry of [own, ...others]) {
    if (entry.ended || (entry.headless && !project.settings.unattended) || Date.now() > project.deadline) continue;
    if (findUntold(project, entry) && !listNotices(entry.id, 'news').length)
      queueNotices(entry.id, [{ kind: 'news', text: '' }]);
  }
}

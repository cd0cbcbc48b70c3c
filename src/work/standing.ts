import { isAmong } from '../briefing/files.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { DAY } from '../text/time.ts';
import { findStash, fromRoot } from './drift.ts';
import { isOutside } from './files.ts';
import { listPieces, type Piece } from './pieces.ts';

// How a piece of work stands: open, finished or closed.

/** Work that nobody has touched for this long is no longer open. */
export const IDLE_LIMIT = 30 * DAY;

/** Closed with `work done`. A later edit or saved note by a session that continues it opens it again. */
export const isClosed = (piece: Piece): boolean =>
  factLog(piece.project)
    .retractions('"reason":"closed"')
    .some(({ at, of }) => of.some((member) => piece.has(member)) && at >= piece.summary.changedAt);

/** Where git gives no answer, work is unfinished: a line too many costs less than work that is out of sight. */
export function isUnfinished(piece: Piece): boolean {
  const { changedAt, pending, committed, files } = piece.summary;
  if (!changedAt || isClosed(piece)) return false;
  if (pending || !files.length) return true;
  if (committed) return false;
  const { project } = piece;
  const inside = files.filter((path) => !isOutside(path));
  const changes = Date.now() < project.deadline ? project.git.changes() : undefined;
  const dirty = changes?.map(({ path }) => ({ path: fromRoot(project, path) }));
  return !dirty || inside.some((path) => isAmong(path, dirty)) || findStash(project, inside, changedAt) !== undefined;
}

export const isOpen = (piece: Piece): boolean =>
  piece.head.real && Date.now() - piece.lastAt <= IDLE_LIMIT && isUnfinished(piece);

/** How many open pieces a hook looks for. */
const MOST_OPEN = 40;

/** The open pieces, the latest first. A hook stops looking when it has many, or has no time left. */
export function listOpenPieces(project: Project): Piece[] {
  const open: Piece[] = [];
  for (const piece of listPieces(project)) {
    if (project.isInHook && (open.length === MOST_OPEN || Date.now() > project.deadline)) break;
    if (isOpen(piece)) open.push(piece);
  }
  return open;
}

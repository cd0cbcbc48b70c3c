import { join } from 'node:path';
import { isAmong } from '../briefing/files.ts';
import { mapWorkTrees } from '../git/repository.ts';
import type { BranchStanding, Subject } from '../git/standing.ts';
import { MASK } from '../redact/redact.ts';
import { openBranches } from '../store/branches.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { orElse, tryStat } from '../system/files.ts';
import { DAY } from '../text/time.ts';
import { findStash, fromRoot, wasChangedBetween } from './drift.ts';
import { isOutside } from './files.ts';
import { listPieces, type Piece } from './pieces.ts';

// How a piece of work stands: open, finished or closed.

/** Work that nobody has touched for this long is no longer open. */
export const IDLE_LIMIT = 30 * DAY;

/** Closed with `work done`. A later edit or saved note by a session that continues it opens it again. */
export const isClosed = (piece: Piece): boolean =>
  factLog(piece.origin)
    .retractions('"reason":"closed"')
    .some(({ at, of }) => of.some((member) => piece.has(member)) && at >= piece.summary.changedAt);

/** The branch or the detached HEAD that a piece has to itself. */
export function subjectOf({ origin, branch, ownBranch, summary: { lastCommit: last } }: Piece): Subject | undefined {
  return origin.repository && (ownBranch || (!branch && last)) ? { branch: ownBranch, last } : undefined;
}

/** Nothing if git gives no answer. The branch that is checked out is asked about however long the others have taken. */
export function readStanding(
  project: Project,
  subject: Subject | undefined,
  isUrgent = false,
): BranchStanding | undefined {
  // Git does not know a branch by its masked name.
  if (!subject || subject.branch?.includes(MASK)) return undefined;
  const { branch, head } = project.origin.git.position();
  const isCheckedOut = subject.branch === branch;
  // A branch has no ref until its first commit.
  return isCheckedOut && !head ? undefined : openBranches(project)?.standingOf(subject, isUrgent || isCheckedOut);
}

export const standingOf = (piece: Piece, isUrgent = false): BranchStanding | undefined =>
  readStanding(piece.origin, subjectOf(piece), isUrgent);

/** Whether it has commits that no default branch has. Those made on another machine may not have been fetched. */
function isUnmerged(piece: Piece): boolean {
  if (!subjectOf(piece)) return false;
  const standing = standingOf(piece);
  if (!standing) return true;
  return standing.base !== undefined && (standing.ahead > 0 || (!standing.commits && piece.head.machine !== undefined));
}

/** Whether a work tree has had no commit, checkout, reset or stash since then. Each of them adds to HEAD's reflog. */
function hasRested({ repository }: Project, root: string, since: number): boolean {
  const gitDir = repository && mapWorkTrees(repository).get(root);
  return gitDir !== undefined && (orElse(() => tryStat(join(gitDir, 'logs/HEAD'))?.mtimeMs, since) ?? since) < since;
}

function hasUncommitted(piece: Piece): boolean {
  const { changedAt, committed, files } = piece.summary;
  const { origin, head } = piece;
  const { root = origin.root } = head.place;
  // A start cannot afford to ask git in each of twenty work trees, so it goes by what the logs show where it can.
  if (origin.isInHook && root !== origin.root && (committed || hasRested(origin, root, changedAt))) return !committed;
  const { project } = piece;
  const inside = files.filter((path) => !isOutside(path));
  const changes = Date.now() < project.deadline ? project.git.changes() : undefined;
  if (!changes) return !committed;
  const dirty = changes.map(({ code, path }) => ({ code, path: fromRoot(project, path) }));
  const own = inside.filter((path) => isAmong(path, dirty));
  // Its commands change files that no edit names. After its commit, only what was changed in its time is its own.
  const tracked = dirty
    .filter(({ code, path }) => code !== '??' && !path.startsWith('.claude/'))
    .map(({ path }) => path);
  if (wasChangedBetween(project, [...own, ...tracked], head.startedAt, head.lastAt)) return true;
  return !committed && (own.length > 0 || findStash(project, inside, changedAt) !== undefined);
}

/**
 * Work is finished when its edits have reached the default branch, with nothing open or failing. Where git gives no
 * answer it is unfinished: a line too many costs less than work that is out of sight.
 */
export function isUnfinished(piece: Piece): boolean {
  const { changedAt, pending, files, lastCommit } = piece.summary;
  if (isClosed(piece)) return false;
  // Talk alone is never open. A session that only committed what a script or the person had changed is not talk.
  if (!changedAt) return Boolean(lastCommit?.isOwn) && isUnmerged(piece);
  return pending || !files.length || isUnmerged(piece) || hasUncommitted(piece);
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

import { relative } from 'node:path';
import { openBranches } from '../store/branches.ts';
import type { Project } from '../store/project.ts';
import { withSlashes } from '../system/files.ts';
import { fromRoot } from './drift.ts';
import { isOutside } from './files.ts';
import { listPieces, type Piece } from './pieces.ts';
import { IDLE_LIMIT, isOpen, standingOf, subjectOf } from './standing.ts';

/** Files of a piece of work that were also changed elsewhere: on a default branch, or by a piece in another work tree. */
export type Collision = { paths: string[] } & ({ base: string } | { piece: Piece });

const toTop = ({ repository, root }: Project, path: string): string =>
  !repository || repository.top === root ? path : `${withSlashes(relative(repository.top, root))}/${path}`;

function withBase(piece: Piece, files: string[]): Collision[] {
  const { origin } = piece;
  const [subject, standing] = [subjectOf(piece), standingOf(piece, true)];
  // After a squash or a rebase, what the base has changed is the branch's own work.
  if (
    !subject ||
    !standing?.base ||
    standing.isCopied ||
    (!standing.ahead && (standing.isGone || standing.merged === 'yes'))
  )
    return [];
  const edited = files.map((path) => toTop(origin, path));
  const changed = openBranches(origin)?.changedOnBase(subject, standing, edited) ?? [];
  const paths = changed.map((path) => origin.redact(fromRoot(origin, path)));
  return paths.length ? [{ base: standing.base, paths }] : [];
}

function withOtherTrees(piece: Piece, files: string[], root: string): Collision[] {
  const own = new Set(files);
  return listPieces(piece.origin).flatMap((other) => {
    const { place } = other.head;
    if (other.id === piece.id || (place.root ?? root) === root || Date.now() - other.lastAt > IDLE_LIMIT) return [];
    const paths = other.summary.files.filter((path) => own.has(path));
    return paths.length && isOpen(other) ? [{ piece: other, paths }] : [];
  });
}

/** `root` is the work tree that the piece is being worked on in. Finished work collides with nothing. */
export function findCollisions(piece: Piece, root: string): Collision[] {
  const files = piece.summary.files.filter((path) => !isOutside(path));
  const found = [...withOtherTrees(piece, files, root), ...withBase(piece, files)];
  return found.length && isOpen(piece) ? found : [];
}

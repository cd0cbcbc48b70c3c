import { openBranches } from '../store/branches.ts';
import type { Project } from '../store/project.ts';
import type { Collision } from '../work/collisions.ts';
import { showNames } from '../work/names.ts';
import { isWorkBranch, type Piece } from '../work/pieces.ts';
import { readStanding, standingOf } from '../work/standing.ts';
import type { GitStanding, NamedCollision } from './input.ts';

/** How the current branch stands, and the branch of the work that is told of. A default branch costs no run of git. */
export function readGitStanding(project: Project, piece: Piece | undefined): GitStanding {
  const { branch, head } = project.position();
  const here =
    branch === undefined
      ? head && { last: { sha: head, at: 0, isOwn: false } }
      : isWorkBranch(project, branch) && { branch };
  const standing = readStanding(project, here || undefined, true);
  const isItsBranch = (piece?.ownBranch ?? piece?.branch) === branch;
  const other = piece && !isItsBranch ? standingOf(piece, true) : undefined;
  const left = other && piece?.ownBranch ? { branch: piece.ownBranch, standing: other } : undefined;
  return { standing, left, isItsBranch };
}

/** Only a repository with a remote is worth the look. */
export const readFetchTime = (project: Project, { standing, left, tracking }: GitStanding): number | undefined =>
  tracking || [standing, left?.standing].some((each) => each && each.remote !== 'no-remote')
    ? openBranches(project)?.fetchedAt
    : undefined;

export function describeCollisions(collisions: Collision[]): NamedCollision[] {
  const pieces = collisions.flatMap((collision) => ('piece' in collision ? [collision.piece] : []));
  const names = showNames(pieces);
  return collisions.map((collision) => {
    if (!('piece' in collision)) return collision;
    const { piece, paths } = collision;
    return { paths, work: { name: names[pieces.indexOf(piece)] ?? '', root: piece.head.place.root ?? '' } };
  });
}

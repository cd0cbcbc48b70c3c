import { slug } from '../text/plain.ts';
import { contentWords, shortHash } from '../text/words.ts';
import { shortTitle } from './requests.ts';
import { type SessionSummary, summaryBranch } from './summary.ts';

/** A piece of work: a chain of sessions with one goal. */
export interface Piece {
  name: string;
  /** Its sessions that have a summary, the latest first. */
  members: SessionSummary[];
  /** The one that says how the work stands: the latest with real work. */
  head: SessionSummary;
  /** The ids of all its sessions. */
  sessions: string[];
  branch?: string;
  goal: string;
  next?: string;
  lastAt: number;
  changedAt: number;
}

/** Whether a branch names a piece of work. The default branch does not. */
export type IsWorkBranch = (branch: string | undefined) => branch is string;

const ancestorsOf = ({ progress }: SessionSummary): string[] => progress?.ancestors ?? [];

function nameOf(goal: string): string {
  const words = goal.split(/\s+/).filter((word) => contentWords(word).length > 0);
  return [...slug(words.slice(0, 4).join(' '))].slice(0, 32).join('').replace(/-$/, '') || 'work';
}

function toPiece(members: SessionSummary[]): Piece[] {
  const head = members.find(({ real }) => real);
  if (!head) return [];
  const goal = shortTitle(head.title);
  return [
    {
      name: nameOf(goal),
      members,
      head,
      sessions: [...new Set(members.toReversed().flatMap((member) => [...ancestorsOf(member), member.id]))],
      branch: summaryBranch(head),
      goal,
      next: head.progress?.steps[0] ?? head.progress?.leftToDo,
      lastAt: members[0]?.lastAt ?? head.lastAt,
      changedAt: Math.max(...members.map(({ progress }) => progress?.changedAt ?? 0)),
    },
  ];
}

/**
 * Sessions are one piece if one continues the other, or if both worked on one branch that names work. A branch names
 * new work once its piece is closed, so `closedAt` gives the time at which a session's piece was.
 */
export function groupIntoPieces(
  summaries: SessionSummary[],
  isWorkBranch: IsWorkBranch,
  closedAt: Map<string, number>,
): Piece[] {
  const parents = new Map<string, string>();
  const rootOf = (id: string): string => {
    let root = id;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent;
    if (root !== id) parents.set(id, root);
    return root;
  };
  for (const summary of summaries) {
    const branch = summaryBranch(summary);
    const ancestors = ancestorsOf(summary);
    const sharesBranch = isWorkBranch(branch) && !summary.progress?.isApart;
    for (const other of [...ancestors, ...(sharesBranch ? [`branch ${branch} ${closedAt.get(summary.id)}`] : [])])
      if (rootOf(other) !== rootOf(summary.id)) parents.set(rootOf(other), rootOf(summary.id));
  }
  const groups = new Map<string, SessionSummary[]>();
  for (const summary of summaries.toSorted((a, b) => b.lastAt - a.lastAt))
    groups.set(rootOf(summary.id), [...(groups.get(rootOf(summary.id)) ?? []), summary]);
  return [...groups.values()].flatMap(toPiece);
}

/** Pieces with one name are told apart by their first sessions. */
export const withUniqueNames = <T extends Piece>(pieces: T[]): T[] => {
  const counts = new Map<string, number>();
  for (const { name } of pieces) counts.set(name, (counts.get(name) ?? 0) + 1);
  return pieces.map((piece) =>
    counts.get(piece.name) === 1 ? piece : { ...piece, name: `${piece.name}-${shortHash(piece.sessions[0] ?? '', 4)}` },
  );
};

export const filesOf = ({ members }: Piece): string[] => [
  ...new Set(members.flatMap(({ files, progress }) => [...files, ...(progress?.earlierFiles ?? [])])),
];

/** The sessions that an heir on `branch` has to inherit from so as to miss nothing, the oldest first. */
export function sourcesIn({ members, head }: Piece, branch: string | undefined): SessionSummary[] {
  const near = members.find((member) => member.real && summaryBranch(member) === branch) ?? head;
  const covered = new Set<string>();
  const alongside = members.filter((member) => member !== near && summaryBranch(member) === summaryBranch(near));
  const sources = [near, ...alongside].filter((member) => {
    if (covered.has(member.id) && member.lastAt <= near.lastAt) return false;
    for (const id of ancestorsOf(member)) covered.add(id);
    return true;
  });
  return sources.sort((a, b) => a.lastAt - b.lastAt);
}

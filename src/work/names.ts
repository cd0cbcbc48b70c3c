import type { OtherWork } from '../briefing/input.ts';
import type { Project } from '../store/project.ts';
import { slug } from '../text/plain.ts';
import { contentWords, shortHash } from '../text/words.ts';
import type { Piece } from './pieces.ts';
import { shortTitle } from './requests.ts';

export const goalOf = ({ summary }: Piece): string => shortTitle(summary.title);

function plainName(piece: Piece): string {
  const words = goalOf(piece)
    .split(/\s+/)
    .filter((word) => contentWords(word).length > 0);
  return [...slug(words.slice(0, 4).join(' '))].slice(0, 32).join('').replace(/-$/, '') || 'work';
}

/** The names that a piece answers to. The second tells it from others of the same name. */
export const namesOf = (piece: Piece): [string, string] => [
  plainName(piece),
  `${plainName(piece)}-${shortHash(piece.sessions[0] ?? '', 4)}`,
];

/** These pieces as a list shows them. `reader` is the work tree that needs no naming. */
export function describePieces(pieces: Piece[], reader: Project): OtherWork[] {
  const names = pieces.map(namesOf);
  const counts = new Map<string, number>();
  for (const [name] of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return pieces.map((piece, i) => {
    const [plain = '', distinct = ''] = names[i] ?? [];
    const { steps, leftToDo, isStepUnsure } = piece.summary;
    const { root = reader.root } = piece.head.place;
    return {
      name: counts.get(plain) === 1 ? plain : distinct,
      branch: piece.branch,
      goal: goalOf(piece),
      next: isStepUnsure ? `${steps[0]} (model's summary)` : (steps[0] ?? leftToDo),
      lastAt: piece.lastAt,
      workTree: root === reader.root ? undefined : root,
    };
  });
}

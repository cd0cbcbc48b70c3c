import type { OtherWork } from '../briefing/input.ts';
import type { Project } from '../store/project.ts';
import { noteShownNames } from '../store/shown-names.ts';
import { slug } from '../text/plain.ts';
import { contentWords, shortHash } from '../text/words.ts';
import type { Piece } from './pieces.ts';
import { shortTitle } from './requests.ts';
import { IDLE_LIMIT, standingOf } from './standing.ts';

const goalOf = ({ summary }: Piece): string => shortTitle(summary.title);

function fromWords(text: string): string {
  const words = text.split(/\s+/).filter((word) => contentWords(word).length > 0);
  return [...slug(words.slice(0, 4).join(' '))].slice(0, 32).join('').replace(/-$/, '');
}

/** A name goes into commands, so it keeps nothing that a shell would read. */
const fromPath = (path: string): string =>
  /^\w[\w./-]{0,59}$/.test(path) ? path : path.split('/').map(slug).filter(Boolean).join('/');

/** What a piece could be called, the best first. Each is made only when it is asked for. */
function* candidatesFor(piece: Piece): Generator<string> {
  const { origin, ownBranch } = piece;
  if (ownBranch) yield fromPath(ownBranch);
  const { spec, hostTitle, pullRequests, editRequest } = piece.summary;
  if (spec) yield fromPath(spec);
  const request = pullRequests.at(-1);
  // The type of a conventional commit says nothing about which work it is.
  const requestTitle = request && (request.title?.replace(/^\w+(?:\(.*?\))?!?: /, '') ?? `pr-${request.number}`);
  // "Let's go back to main" opens many a session, and says nothing about its work.
  const isDefault = (word: string): boolean => origin.git.isDefaultBranch(word);
  for (const text of [hostTitle, requestTitle, goalOf(piece), editRequest])
    if (text && !slug(text.slice(0, 60)).split('-').some(isDefault)) yield fromWords(text);
  yield fromWords(goalOf(piece))
    .split('-')
    .filter((word) => !isDefault(word))
    .join('-');
}

function plainName(piece: Piece): string {
  for (const name of candidatesFor(piece)) if (name) return name;
  return 'work';
}

const distinct = (piece: Piece, name: string): string => `${name}-${shortHash(piece.sessions[0] ?? '', 4)}`;

/** The names that a piece answers to, in lower case: its own, and then those that it might have had. */
export const namesOf = (piece: Piece): string[] =>
  [plainName(piece), ...candidatesFor(piece), fromWords(goalOf(piece)) || 'work']
    .filter(Boolean)
    .flatMap((name) => [name, distinct(piece, name)])
    .map((name) => name.toLowerCase());

/** The names of the first `shown` of these pieces, each of which tells it from all the others. They work from now on. */
export function showNames(pieces: Piece[], shown = pieces.length): string[] {
  const names = pieces.map(plainName);
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const given = pieces.slice(0, shown).map((piece, i) => {
    const name = names[i] ?? '';
    return { name: counts.get(name) === 1 ? name : distinct(piece, name), member: piece.head.member };
  });
  const lowered = given.map(({ name, member }) => ({ name: name.toLowerCase(), member }));
  if (pieces[0]) noteShownNames(pieces[0].origin, lowered);
  return given.map(({ name }) => name);
}

/** A piece as a list shows it. `reader` is the work tree that needs no naming. */
export function describePiece(piece: Piece, name: string, reader: Project): OtherWork {
  const { steps, leftToDo, isStepUnsure, pullRequests } = piece.summary;
  const { root = reader.root } = piece.head.place;
  return {
    name,
    branch: piece.ownBranch ?? piece.branch,
    goal: goalOf(piece),
    next: isStepUnsure ? `${steps[0]} (model's summary)` : (steps[0] ?? leftToDo),
    lastAt: piece.lastAt,
    workTree: root === reader.root ? undefined : root,
    // A year's work has hundreds of branches, and each costs several runs of git.
    standing: Date.now() - piece.lastAt > IDLE_LIMIT ? undefined : standingOf(piece),
    pullRequests,
  };
}

export function describePieces(pieces: Piece[], reader: Project): OtherWork[] {
  const names = showNames(pieces);
  return pieces.map((piece, i) => describePiece(piece, names[i] ?? '', reader));
}

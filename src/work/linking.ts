import type { Message } from '../journal/records.ts';
import { largePattern } from '../text/pattern.ts';
import { weightedLength } from '../text/words.ts';
import { asksToContinue, isBare, saysGoOn } from './answers.ts';
import { specName } from './files.ts';
import type { IsWorkBranch, Piece } from './pieces.ts';
import { filesOf } from './pieces.ts';
import type { State } from './state.ts';
import { branchOf } from './state.ts';
import { summaryBranch } from './summary.ts';
import { sharedWords } from './telling-words.ts';

// Which piece of work a session continues. A wrong link costs a few dated lines, and a missed one loses rules.

// Unrelated pieces of work touch these alike.
const SHARED_BY_ALL = largePattern(
  /(?:^|\/)(?:(?:readme|changelog|claude|agents|gemini|todo)(?:\.\w+)*|package(?:-lock)?\.json|[\w.-]*\.lockb?|pnpm-[\w]+\.yaml|cargo\.toml|pyproject\.toml|setup\.(?:py|cfg)|requirements[\w-]*\.txt|go\.(?:mod|sum)|gemfile|mix\.exs|pom\.xml|build\.gradle(?:\.kts)?|composer\.json|tsconfig\.json|makefile|\.gitignore|\.env[\w.]*|settings(?:\.local)?\.json)$/i,
);

/** The person's first message in this session that is more than a greeting. */
function ownOpening({ messages }: State): Message | undefined {
  const own = messages.filter(({ who, from }) => who === 'person' && !from);
  return own.find(({ text }) => !isBare(text) || saysGoOn(text)) ?? own[0];
}

/** The words of a session's first turn, and the names of its files. */
function openingWords(state: State, opening: Message): string {
  const first = state.messages
    .filter(({ from, turn }) => !from && turn === opening.turn)
    .map(({ text }) => text.slice(0, 1000));
  const reply = state.lastReply?.turn === opening.turn ? state.lastReply.text.slice(0, 1000) : '';
  return [...first.slice(0, 20), reply, ...state.files.slice(0, 20).map(({ path }) => path)].join('\n');
}

/** Whether `said` has at least this share of a phrase's words. Unless `isStrict`, two of them will do. */
function takesUp(said: string, phrase: string | undefined, share: number, isStrict = false): boolean {
  if (!phrase) return false;
  const { total, shared } = sharedWords(said, phrase);
  // A script without spaces gives a pair of characters for each character.
  const enough = weightedLength(phrase) > 2 * phrase.length ? 3 : 2;
  return shared > 0 && (shared >= total * share || (!isStrict && shared >= enough));
}

/** Evidence in the session's first turn that it carries on the work that it was briefed with. */
function followsBriefing(state: State, piece: Piece, isElsewhere: boolean): boolean {
  const opening = ownOpening(state);
  if (!opening) return false;
  const { source, files, progress } = piece.head;
  if (asksToContinue(opening.text)) return true;
  const said = openingWords(state, opening);
  const steps = [...(progress?.steps ?? []), progress?.leftToDo];
  // On another branch, an urgent fix may well speak of the same things.
  if (isElsewhere || state.briefedAsFinished) return steps.some((step) => takesUp(said, step, 0.75, true));
  // Notes saved outside any session have no files by which later work could be known as theirs.
  if ((source === 'cli' || source === 'mcp') && !files.length) return true;
  return (
    saysGoOn(opening.text) ||
    [piece.goal, progress?.latestRequest].some((phrase) => takesUp(said, phrase, 1)) ||
    steps.some((step) => takesUp(said, step, 0.5))
  );
}

/** Whether the person's first words return to unfinished work by its goal, though the briefing was about other work. */
function returnsTo(state: State, { goal, head }: Piece): boolean {
  const text = ownOpening(state)?.text.slice(0, 1000) ?? '';
  const isReturn = saysGoOn(text) || /\bback to\b/i.test(text);
  return Boolean(head.progress?.pending) && isReturn && takesUp(text, goal, 1);
}

export interface Link {
  piece: Piece;
  byBranch: boolean;
}

export interface Branches {
  isWorkBranch: IsWorkBranch;
  /** It was renamed or deleted, so unfinished work cannot go on there. */
  isGone(branch: string): boolean;
}

/** The piece that a session continues, if any. `pieces` are the latest first. */
export function findLink(state: State, pieces: Piece[], { isWorkBranch, isGone }: Branches): Link | undefined {
  const branch = branchOf(state);
  const onBranch =
    isWorkBranch(branch) && pieces.find(({ members }) => members.some((member) => summaryBranch(member) === branch));
  if (onBranch) return { piece: onBranch, byBranch: true };
  const isElsewhere = (piece: Piece): boolean =>
    isWorkBranch(piece.branch) && piece.branch !== branch && !(piece.head.progress?.pending && isGone(piece.branch));
  const spec = state.spec && specName(state.spec.ref);
  const own = state.files.map(({ path }) => path);
  const sharesFiles = (piece: Piece): boolean =>
    filesOf(piece).some((path) => own.includes(path) && !SHARED_BY_ALL.test(path)) && !isElsewhere(piece);
  const isBriefed = ({ sessions }: Piece): boolean => sessions.includes(state.briefedFrom ?? '');
  const piece =
    pieces.find(({ members }) => spec && members.some((member) => member.spec === spec)) ??
    pieces.find(sharesFiles) ??
    pieces.find((each) => !isBriefed(each) && returnsTo(state, each) && !isElsewhere(each)) ??
    pieces.filter(isBriefed).find((each) => followsBriefing(state, each, isElsewhere(each)));
  return piece && { piece, byBranch: false };
}

import type { Message } from '../journal/records.ts';
import { coverage } from '../text/overlap.ts';
import { largePattern } from '../text/pattern.ts';
import { contentWords, weightedLength } from '../text/words.ts';
import { asksToContinue, isBare, saysGoOn } from './answers.ts';
import { specName } from './files.ts';
import type { Piece } from './pieces.ts';
import { shortTitle } from './requests.ts';
import type { State } from './state.ts';
import { branchOf } from './state.ts';
import { sharedWords } from './telling-words.ts';

// The signs that a session continues a piece of work. A wrong link costs a few dated lines, and a missed one loses rules.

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
  const { source } = piece.head;
  const { files, leftToDo, latestRequest } = piece.summary;
  if (asksToContinue(opening.text)) return true;
  const said = openingWords(state, opening);
  const steps = [...piece.summary.steps, leftToDo];
  // On another branch, an urgent fix may well speak of the same things.
  if (isElsewhere || state.briefedAsFinished) return steps.some((step) => takesUp(said, step, 0.75, true));
  // Notes saved outside any session have no files by which later work could be known as theirs.
  if ((source === 'cli' || source === 'mcp') && !files.length) return true;
  return (
    saysGoOn(opening.text) ||
    [shortTitle(piece.summary.title), latestRequest].some((phrase) => takesUp(said, phrase, 1)) ||
    steps.some((step) => takesUp(said, step, 0.5))
  );
}

/** Whether the person's first words return to unfinished work by its goal, though the briefing was about other work. */
function returnsTo(state: State, { summary }: Piece): boolean {
  const text = ownOpening(state)?.text.slice(0, 1000) ?? '';
  const isReturn = saysGoOn(text) || /\bback to\b/i.test(text);
  return summary.pending && isReturn && takesUp(text, shortTitle(summary.title), 1);
}

/** Whether what a client without a log reports is about this piece. A report that says almost nothing is taken to be. */
function isReportOn(report: string, { head, state }: Piece): boolean {
  const texts = [...state.messages, ...state.notes].map(({ text }) => text);
  const work = [...texts, ...state.files.map(({ path }) => path)].join('\n');
  return head.source === 'mcp' || contentWords(report).length < 3 || coverage(report, work) >= 0.15;
}

export interface Link {
  piece: Piece;
  why: 'branch' | 'evidence';
}

export interface Surroundings {
  isWorkBranch(branch: string | undefined): branch is string;
  /** It was renamed or deleted, so unfinished work cannot go on there. */
  isGone(branch: string): boolean;
  report?: string;
}

/** The piece that the first sign which applies points to. `pieces` are the latest first. */
export function findLink(
  state: State,
  pieces: Piece[],
  { isWorkBranch, isGone, report }: Surroundings,
): Link | undefined {
  const branch = branchOf(state);
  const spec = state.spec && specName(state.spec.ref);
  const files = state.files.map(({ path }) => path).filter((path) => !SHARED_BY_ALL.test(path));
  const isElsewhere = (piece: Piece): boolean =>
    isWorkBranch(piece.branch) && piece.branch !== branch && !(piece.summary.pending && isGone(piece.branch));
  const signs: Record<string, (piece: Piece) => boolean> = {
    branch: ({ members }) => isWorkBranch(branch) && members.some((member) => branchOf(member) === branch),
    spec: ({ summary }) => spec !== undefined && summary.spec === spec,
    files: (piece) => piece.summary.files.some((path) => files.includes(path)) && !isElsewhere(piece),
    returning: (piece) => !piece.has(state.briefedFrom) && returnsTo(state, piece) && !isElsewhere(piece),
    briefing: (piece) => piece.has(state.briefedFrom) && followsBriefing(state, piece, isElsewhere(piece)),
    report: (piece) => report !== undefined && piece === pieces[0] && isReportOn(report, piece),
  };
  for (const [name, applies] of Object.entries(signs)) {
    const piece = pieces.find(applies);
    if (piece) return { piece, why: name === 'branch' ? 'branch' : 'evidence' };
  }
  return undefined;
}

import { GAP } from './excerpt.ts';
import { memo } from './memo.ts';

const FENCED = /^[ \t]*(```|~~~)[^\n]*\n[\s\S]*?(?:^[ \t]*\1[ \t]*$|(?![\s\S]))/gm;
const BOUNDARY =
  /(?<=[。！？])(?![」』”）])|[ \t](?<=[.!?]["”)]?.)(?<!(?:\b(?:e\.g|i\.e|etc|vs|cf)|^\d{1,2}|\.)\..)(?!(?<=\).)[a-z])[ \t]*/;
const LONGEST = 320;
const LONG_CODE = 400;

export const withoutFences = (text: string, mark = ''): string => text.replace(FENCED, mark);
export const withoutLongCode = (text: string): string =>
  text.replace(FENCED, (block) => (block.length > LONG_CODE ? GAP : block));

/** A line without Markdown's decoration, which costs characters and says nothing. */
const undecorated = (line: string): string =>
  line
    .replace(/^\s*(?:#{1,6}\s+|[-*•]\s+(?:\[[ xX]\]\s+)?)/, '')
    .replace(/\[([^\]\n]{1,120})\]\((?!http)[^)\s]{1,300}\)/g, '$1')
    .replace(/\*\*(?=\S)([^*\n]{1,200})\*\*/g, '$1')
    .trim();

/** Prose that was wrapped by hand or by a terminal is one sentence again. */
const unwrapped = (text: string): string =>
  text.replace(/(?<=[^\s.!?:]) *\n {0,2}(?=[a-z(])(?![a-e][.)] )/g, (end, at: number) =>
    at - text.lastIndexOf('\n', at - 1) > 61 ? ' ' : end,
  );

/** Run-on sentences are cut at clauses, so that one clause can be kept without the rest. */
function clauses(sentence: string): string[] {
  if (sentence.length <= LONGEST) return [sentence];
  const pieces: string[] = [];
  let piece = '';
  for (const clause of sentence.split(/(?<=[;,] |[；，])/)) {
    if (piece.length > 80 && piece.length + clause.length > LONGEST * 0.7) {
      pieces.push(piece.trim());
      piece = '';
    }
    piece += clause;
  }
  return [...pieces, piece.trim()];
}

export const splitSentences = memo(1500, (text): readonly string[] => {
  const sentences: string[] = [];
  for (const line of unwrapped(text).split('\n')) {
    for (const sentence of undecorated(line).split(BOUNDARY)) sentences.push(...clauses(sentence.trim()));
  }
  return sentences.filter((sentence) => sentence !== GAP && /[^\s\-=_*|:#`]/.test(sentence));
});

/** The question that a text ends on, if it does. */
export function closingQuestion(text: string): string | undefined {
  const last = splitSentences(text.slice(-1000)).at(-1);
  return last && /[?？]["”)*]*$/.test(last) ? last : undefined;
}

/** A list item or a heading, which says less alone than a sentence does. */
const isFragment = (sentence: string): boolean => !/[.!?:;,…。！？：，；]["”)*`]*$/.test(sentence);

/** Joins sentences on one line. Lines that had no full stop, such as list items, are kept apart. */
export const joinSentences = (sentences: readonly string[]): string =>
  sentences
    .map((sentence, i) => (i === sentences.length - 1 || !isFragment(sentence) ? sentence : `${sentence};`))
    .join(' ');

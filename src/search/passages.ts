import { splitSentences } from '../text/sentences.ts';
import { weightedLength } from '../text/words.ts';
import type { SearchEntry } from './entries.ts';

const PASSAGE = 320;

/** A text in pieces small enough to show whole. */
export function passagesIn(text: string): string[] {
  if (weightedLength(text) <= PASSAGE) return [text];
  const passages: string[] = [];
  for (const sentence of splitSentences(text)) {
    const last = passages.at(-1);
    if (last !== undefined && weightedLength(last + sentence) < PASSAGE)
      passages[passages.length - 1] = `${last}\n${sentence}`;
    else passages.push(sentence);
  }
  return passages;
}

/** The entries, with each long one split into several. An item is never split. */
export const passagesOf = (entries: SearchEntry[]): SearchEntry[] =>
  entries.flatMap((entry) => (entry.isItem ? entry : passagesIn(entry.text).map((text) => ({ ...entry, text }))));

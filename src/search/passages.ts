import { splitSentences } from '../text/sentences.ts';
import { weightedLength } from '../text/words.ts';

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

import { clip } from '../text/clip.ts';
import { joinSentences, splitSentences } from '../text/sentences.ts';
import { choose } from './choose.ts';

/** A text within `limit` characters: whole if it fits, else its best sentences in order, with "…" at each gap. */
export function excerpt(text: string, limit: number, worthOf: (sentence: string) => number): string {
  const sentences = splitSentences(text);
  const whole = joinSentences(sentences);
  if (whole.length <= limit) return whole;
  const candidates = sentences.map((sentence, index) => {
    const part = clip(sentence, Math.min(400, limit - 6));
    const edge = index === 0 ? 4 : index === sentences.length - 1 ? 1.6 : 1;
    return { text: part, index, worth: (0.1 + worthOf(sentence)) * edge, cost: part.length + 4 };
  });
  const chosen = choose(candidates, { budget: limit - 2 });
  const parts = chosen.map(({ text: part, index }, i) =>
    index === (chosen[i - 1]?.index ?? -1) + 1 ? part : `… ${part}`,
  );
  return joinSentences(parts) + (chosen.at(-1)?.index === sentences.length - 1 ? '' : ' …');
}

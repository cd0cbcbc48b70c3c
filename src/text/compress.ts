import { clip } from './clip.ts';
import { rarestFirst } from './overlap.ts';
import { splitSentences } from './sentences.ts';

const CHARACTERS_PER_TOKEN = 4;
const LONG_LINE = 400;

export const tokensOf = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

/** Lines of `text` in their order, within `tokens`: those with a `preserve` string, then those with the rarest words. */
export function compress(text: string, tokens: number, preserve: string[]): string {
  if (tokensOf(text) <= tokens) return text;
  // Each line is charged a line break, and the last has none.
  let room = tokens * CHARACTERS_PER_TOKEN + 1;
  const wanted = preserve.filter(Boolean).map((phrase) => phrase.toLowerCase());
  const isWanted = (line: string): boolean => wanted.some((phrase) => line.toLowerCase().includes(phrase));
  const lines = text
    .split('\n')
    .flatMap((line) =>
      line.length > LONG_LINE && !(isWanted(line) && line.length < room) ? splitSentences(line) : [line],
    )
    .filter((line) => line.trim());
  const ranked = rarestFirst(lines.map((line) => ({ text: line }))).map((line) => line.text);
  const kept = new Set<string>();
  for (const line of [...lines.filter(isWanted), ...ranked]) {
    if (kept.has(line) || line.length >= room) continue;
    kept.add(line);
    room -= line.length + 1;
  }
  const result = [...new Set(lines)].filter((line) => kept.has(line));
  return result.length ? result.join('\n') : clip(text.trim(), tokens * CHARACTERS_PER_TOKEN);
}

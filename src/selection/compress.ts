import { clip } from '../text/clip.ts';
import { splitSentences } from '../text/sentences.ts';
import { choose } from './choose.ts';
import { agentWorth, personWorth } from './features.ts';

const CHARACTERS_PER_TOKEN = 4;
const LONG_LINE = 400;
const FLAGGED = /^#{1,6} |\[(?:WARN|FAIL|WIP)\]|\b(?:todo|next|blocker|blocked|ratified)\b/i;

export const tokensOf = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

/** The lines of `text` that matter most, in their order, within `tokens`. Lines with a `preserve` string come first. */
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
    .filter((line) => line.trim())
    .map((line, index) => ({ text: line, index, cost: line.length + 1 }));

  const kept = new Set<number>();
  const seen = new Set<string>();
  for (const line of lines) {
    if (!isWanted(line.text) || line.cost > room || seen.has(line.text)) continue;
    kept.add(line.index);
    seen.add(line.text);
    room -= line.cost;
  }
  const candidates = lines
    .filter((line) => !seen.has(line.text))
    .map((line) => {
      const worth = Math.max(personWorth(line.text), agentWorth(line.text)) * (FLAGGED.test(line.text) ? 1.8 : 1);
      return { ...line, worth: worth * (1 + (0.2 * line.index) / lines.length) };
    });
  for (const line of choose(candidates, { budget: room, known: [...seen].join('\n') })) kept.add(line.index);
  const result = lines.filter((line) => kept.has(line.index)).map((line) => line.text);
  return result.length ? result.join('\n') : clip(text.trim(), tokens * CHARACTERS_PER_TOKEN);
}

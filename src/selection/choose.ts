import { memo } from '../text/memo.ts';
import { wordsOf } from '../text/words.ts';

export interface Candidate {
  text: string;
  /** How much a successor would want it, before its words are compared with the others'. */
  worth: number;
  cost: number;
  /** It may override something earlier, so earlier candidates never make it redundant. */
  overrides?: boolean;
  /** Below this score it is left out, whatever room is left. */
  floor?: number;
}

export interface Choice {
  budget: number;
  /** Text that the reader has anyway. */
  known?: string;
}

/** Rare words' worth at which a sentence has said enough to stand alone. */
const ENOUGH = 4;
const DIGIT = /\d/;
const distinctWords = memo(3000, (text) => [...new Set(wordsOf(text))]);

/** Picks the candidates that say most that is new for their length. They come back in their order. */
export function choose<T extends Candidate>(candidates: T[], { budget, known = '' }: Choice): T[] {
  const entries = candidates.map((candidate, index) => ({
    candidate,
    index,
    words: distinctWords(candidate.text),
    score: 0,
  }));
  const frequency = new Map<string, number>();
  for (const { words } of entries) for (const word of words) frequency.set(word, (frequency.get(word) ?? 0) + 1);
  const total = entries.length + 20;
  const rarity = new Map<string, number>();
  // Numbers differ in every line of routine, so they are no sign of news.
  for (const [word, n] of frequency)
    rarity.set(word, (DIGIT.test(word) ? 0.2 : 1) * (Math.log(total / n) / Math.log(total)) ** 1.5);

  const saidAt = new Map(wordsOf(known).map((word) => [word, -1]));
  const scoreOf = ({ candidate, index, words }: (typeof entries)[number]): number => {
    let all = 0;
    let fresh = 0;
    for (const word of words) {
      const weight = rarity.get(word) ?? 0;
      const at = saidAt.get(word);
      all += weight;
      fresh += at === undefined ? weight : weight * (candidate.overrides && at < index ? 0.7 : 0.25);
    }
    if (!all) return 0;
    const substance = Math.sqrt(Math.min(1, all / ENOUGH)) * (all / words.length) ** 0.5;
    return (candidate.worth * substance * (fresh / all)) / (Math.max(60, candidate.cost) / 100) ** 0.25;
  };

  for (const entry of entries) entry.score = scoreOf(entry);
  // Scores only fall as words get said, so an entry is rescored only when it reaches the top.
  const queue = entries
    .filter((entry) => entry.score >= (entry.candidate.floor ?? 0))
    .sort((a, b) => a.score - b.score || a.index - b.index);
  const chosen: typeof entries = [];
  const texts = new Set<string>();
  let room = budget;
  for (let entry = queue.pop(); entry; entry = queue.pop()) {
    const key = entry.words.join(' ');
    if (entry.candidate.cost > room || texts.has(key)) continue;
    const score = scoreOf(entry);
    if (score < (entry.candidate.floor ?? 0)) continue;
    if (score < (queue.at(-1)?.score ?? 0)) {
      entry.score = score;
      queue.splice(queue.findLastIndex((other) => other.score <= score) + 1, 0, entry);
      continue;
    }
    chosen.push(entry);
    texts.add(key);
    room -= entry.candidate.cost;
    for (const word of entry.words) saidAt.set(word, Math.max(entry.index, saidAt.get(word) ?? -1));
  }
  return chosen.sort((a, b) => a.index - b.index).map((entry) => entry.candidate);
}

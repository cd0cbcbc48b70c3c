import { memo } from '../text/memo.ts';
import { contentWords } from '../text/words.ts';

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

interface Word {
  count: number;
  rarity: number;
  /** The last chosen candidate that has it, or -1 when only the known text does. */
  saidAt: number | undefined;
}

/** Rare words' worth at which a sentence has said enough to stand alone. */
const ENOUGH = 4;
const DIGIT = /\d/;
const distinctWords = memo(3000, (text) => {
  const words = [...new Set(contentWords(text))];
  return { words, key: words.join(' ') };
});

/** Where a score goes in a queue that rises, after its equals. */
function placeIn(queue: { score: number }[], score: number): number {
  let low = 0;
  for (let high = queue.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((queue[middle]?.score ?? 0) <= score) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Picks the candidates that say most that is new for their length. They come back in their order. */
export function choose<T extends Candidate>(candidates: T[], { budget, known = '' }: Choice): T[] {
  const vocabulary = new Map<string, Word>();
  const counted = (text: string): Word => {
    const word = vocabulary.get(text) ?? { count: 0, rarity: 0, saidAt: undefined };
    if (!word.count++) vocabulary.set(text, word);
    return word;
  };
  const spelled = candidates.map((candidate) => {
    const { words, key } = distinctWords(candidate.text);
    return { candidate, key, words: words.map(counted) };
  });
  const total = candidates.length + 20;
  const knownWords = new Set(contentWords(known));
  vocabulary.forEach((word, text) => {
    // Numbers differ in every line of routine, so they are no sign of news.
    word.rarity = (DIGIT.test(text) ? 0.2 : 1) * (Math.log(total / word.count) / Math.log(total)) ** 1.5;
    if (knownWords.has(text)) word.saidAt = -1;
  });

  const entries = spelled.map(({ candidate, key, words }, index) => {
    const all = words.reduce((sum, word) => sum + word.rarity, 0);
    const substance = Math.sqrt(Math.min(1, all / ENOUGH)) * (all / words.length) ** 0.5;
    const bulk = (Math.max(60, candidate.cost) / 100) ** 0.25;
    return { candidate, key, words, index, all, worth: candidate.worth * substance, bulk, score: 0 };
  });
  const scoreOf = ({ candidate: { overrides }, index, words, all, worth, bulk }: (typeof entries)[number]): number => {
    let fresh = 0;
    for (const { rarity, saidAt } of words)
      fresh += saidAt === undefined ? rarity : rarity * (overrides && saidAt < index ? 0.7 : 0.25);
    return all && (worth * (fresh / all)) / bulk;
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
    if (entry.candidate.cost > room || texts.has(entry.key)) continue;
    const score = scoreOf(entry);
    if (score < (entry.candidate.floor ?? 0)) continue;
    if (score < (queue.at(-1)?.score ?? 0)) {
      entry.score = score;
      queue.splice(placeIn(queue, score), 0, entry);
      continue;
    }
    chosen.push(entry);
    texts.add(entry.key);
    room -= entry.candidate.cost;
    for (const word of entry.words) word.saidAt = Math.max(entry.index, word.saidAt ?? -1);
  }
  return chosen.sort((a, b) => a.index - b.index).map((entry) => entry.candidate);
}

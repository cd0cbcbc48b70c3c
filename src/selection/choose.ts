import { memo } from '../text/memo.ts';
import { contentWords } from '../text/words.ts';

export interface Candidate {
  text: string;
  /** How much a successor would want it, before its words are compared with the others'. */
  worth: number;
  cost: number;
  /** What is taken with it, or else it is not taken. */
  needs?: Candidate[];
  /** It may override something earlier, so earlier candidates never make it redundant. */
  overrides?: boolean;
  /** It is taken first, whatever it scores. */
  isRequired?: boolean;
}

export interface Choice {
  budget: number;
  /** Text that the reader has anyway. */
  known?: string;
  /** A candidate that scores less than this on its own is left out, whatever room is left. */
  floor?: number;
}

export interface Ranked<T> {
  candidate: T;
  /** How much its words say that few other candidates say, from 0 to 1. */
  rarity: number;
  score: number;
  verdict: 'chosen' | 'needed' | 'no room' | 'below the floor';
}

interface Word {
  count: number;
  rarity: number;
  /** The last chosen candidate that has it, or -1 when only the known text does. */
  saidAt: number | undefined;
}

/** Rare words' worth at which a sentence has said enough to stand alone. */
const ENOUGH = 4;
/** What a word still counts for once it has been said: in general, and in a candidate that may override. */
const REPEATED = { plain: 0.4, overriding: 0.8 };
const DIGIT = /\d/;
const distinctWords = memo(3000, (text) => [...new Set(contentWords(text))]);

const bulkOf = ({ cost }: Candidate): number => (Math.max(60, cost) / 100) ** 0.25;

/** Where a priority goes in a queue that rises, after its equals. */
function placeIn(queue: { priority: number }[], priority: number): number {
  let low = 0;
  for (let high = queue.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((queue[middle]?.priority ?? 0) <= priority) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Each text's words, shared between the texts that have them. */
function indexWords(texts: string[], known: string): Word[][] {
  const vocabulary = new Map<string, Word>();
  const counted = (text: string): Word => {
    const word = vocabulary.get(text) ?? { count: 0, rarity: 0, saidAt: undefined };
    if (!word.count++) vocabulary.set(text, word);
    return word;
  };
  const indexed = texts.map((text) => distinctWords(text).map(counted));
  const total = texts.length + 20;
  const knownWords = new Set(contentWords(known));
  vocabulary.forEach((word, text) => {
    // Numbers differ in every line of routine, so they are no sign of news.
    word.rarity = (DIGIT.test(text) ? 0.2 : 1) * (Math.log(total / word.count) / Math.log(total)) ** 1.5;
    if (knownWords.has(text)) word.saidAt = -1;
  });
  return indexed;
}

const totalRarity = (words: Word[]): number => words.reduce((sum, word) => sum + word.rarity, 0);
const rarityOf = (words: Word[], all: number): number =>
  all && Math.sqrt((Math.min(1, all / ENOUGH) * all) / words.length);

/** The best candidates that fit, in their order. Quicker than `rank`, since each is judged alone. */
export function takeBest<T extends Candidate>(candidates: T[], budget: number): T[] {
  const indexed = indexWords(
    candidates.map(({ text }) => text),
    '',
  );
  const scored = candidates.map((candidate, index) => {
    const words = indexed[index] ?? [];
    return { candidate, score: (candidate.worth * (0.01 + rarityOf(words, totalRarity(words)))) / bulkOf(candidate) };
  });
  const taken = new Set<T>();
  let room = budget;
  for (const { candidate } of scored.sort((a, b) => b.score - a.score)) {
    if (candidate.cost > room) continue;
    room -= candidate.cost;
    taken.add(candidate);
  }
  return candidates.filter((candidate) => taken.has(candidate));
}

/**
 * Fills the budget with what says most for its length, and gives a verdict on every candidate, in their order.
 * Words that were said already move a candidate down the queue. They never put it below the floor.
 */
export function rank<T extends Candidate>(candidates: T[], { budget, known = '', floor = 0 }: Choice): Ranked<T>[] {
  const indexed = indexWords(
    candidates.map(({ text }) => text),
    known,
  );
  const entries = candidates.map((candidate, index) => {
    const words = indexed[index] ?? [];
    const all = totalRarity(words);
    const rarity = rarityOf(words, all);
    const score = candidate.worth * rarity;
    const ranked: Ranked<T> = {
      candidate,
      rarity,
      score,
      verdict: score < floor && !candidate.isRequired ? 'below the floor' : 'no room',
    };
    return { ranked, words, index, all, priority: 0 };
  });
  type Entry = (typeof entries)[number];
  const byCandidate = new Map<Candidate, Entry>(entries.map((entry) => [entry.ranked.candidate, entry]));
  const priorityOf = ({ ranked: { candidate, score }, index, words, all }: Entry): number => {
    if (candidate.isRequired) return Number.MAX_VALUE;
    let fresh = 0;
    for (const { rarity, saidAt } of words)
      fresh +=
        rarity * (saidAt === undefined ? 1 : REPEATED[candidate.overrides && saidAt < index ? 'overriding' : 'plain']);
    return all && (score * (fresh / all)) / bulkOf(candidate);
  };

  const queue = entries.filter(({ ranked }) => ranked.verdict === 'no room');
  for (const entry of queue) entry.priority = priorityOf(entry);
  queue.sort((a, b) => a.priority - b.priority || a.index - b.index);
  const texts = new Set<string>();
  let room = budget;
  for (let entry = queue.pop(); entry; entry = queue.pop()) {
    const { candidate } = entry.ranked;
    if (isTaken(entry.ranked) || candidate.cost > room) continue;
    // Priorities only fall as words get said, so an entry is looked at again only when it reaches the top.
    entry.priority = priorityOf(entry);
    if (entry.priority < (queue.at(-1)?.priority ?? 0)) {
      queue.splice(placeIn(queue, entry.priority), 0, entry);
      continue;
    }
    const group = [...new Set([candidate, ...(candidate.needs ?? [])])]
      .flatMap((member) => byCandidate.get(member) ?? [])
      .filter(({ ranked }) => !isTaken(ranked));
    const cost = group.reduce((sum, { ranked }) => sum + ranked.candidate.cost, 0);
    if (cost > room || (texts.has(candidate.text) && !candidate.overrides)) continue;
    room -= cost;
    texts.add(candidate.text);
    for (const member of group) {
      member.ranked.verdict = member === entry ? 'chosen' : 'needed';
      for (const word of member.words) word.saidAt = Math.max(member.index, word.saidAt ?? -1);
    }
  }
  return entries.map(({ ranked }) => ranked);
}

export const isTaken = ({ verdict }: Ranked<unknown>): boolean => verdict === 'chosen' || verdict === 'needed';

export const choose = <T extends Candidate>(candidates: T[], choice: Choice): T[] =>
  rank(candidates, choice)
    .filter(isTaken)
    .map(({ candidate }) => candidate);

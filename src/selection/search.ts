import MiniSearch from 'minisearch';
import { splitSentences } from '../text/sentences.ts';
import { contentWords, weightedLength } from '../text/words.ts';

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

/** Whole identifiers and their parts are both terms, so `roundMinor` is found by "round". */
const termsOf = (text: string): string[] => [
  ...contentWords(text),
  ...(text.match(/\b[a-zA-Z][a-z]+[A-Z]\w*/g) ?? []).flatMap((name) =>
    contentWords(name.replace(/([a-z])([A-Z])/g, '$1 $2')),
  ),
];

/** The best matches first. It forgives typos, other word forms and words that are not there. */
export function search<T>(items: T[], query: string, textOf: (item: T) => string, weightOf: (item: T) => number): T[] {
  const wanted = termsOf(query);
  const openings = new Set(wanted.map((term) => term[0]));
  // Only terms that could match are indexed, which keeps a search of months of sessions quick.
  const index = new MiniSearch<{ id: number; text: string }>({
    fields: ['text'],
    tokenize: termsOf,
    processTerm: (term) => openings.has(term[0]) && term,
  });
  index.addAll(items.map((item, id) => ({ id, text: textOf(item) })));
  // People remember "migration" for "migrated", and one character of a Chinese word.
  const roots = wanted.filter((term) => /^[a-z]{7,}$/.test(term)).map((term) => term.slice(0, -3));
  const results = index.search(
    { queries: [query, ...roots.map((root) => ({ queries: [root], boost: { text: 0.5 } }))] },
    {
      prefix: (term) => term.length > 3 || /[^\0-~]/.test(term),
      fuzzy: (term) => (/^[a-z]{5,}$/.test(term) ? 0.2 : false),
    },
  );
  return results
    .flatMap(({ id, score }) => {
      const item = items[Number(id)];
      return item === undefined ? [] : [{ item, score: score * weightOf(item) }];
    })
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

import { contentWords } from './words.ts';

// Shared words may rank a text or link two sessions. They never close, hide or merge anything that is stored.

/** The share of `part`'s content words that `whole` has too. */
export function coverage(part: string, whole: string): number {
  const words = new Set(contentWords(part));
  const known = new Set(contentWords(whole));
  return words.size ? [...words].filter((word) => known.has(word)).length / words.size : 0;
}

export const isSimilar = (a: string, b: string, share = 0.75): boolean =>
  coverage(a, b) >= share && coverage(b, a) >= share;

/** The texts with the rarest words first. A word counts for less the more texts have it, and of equals the later leads. */
export function rarestFirst<T extends { text: string }>(items: T[]): T[] {
  const worded = items.map((item) => ({ item, words: [...new Set(contentWords(item.text))] }));
  const frequency = new Map<string, number>();
  for (const { words } of worded) for (const word of words) frequency.set(word, (frequency.get(word) ?? 0) + 1);
  // Figures, times and hashes are rare without saying much.
  const rarityOf = (word: string): number => (/\d/.test(word) ? 0 : 1 / (frequency.get(word) ?? 1));
  return worded
    .map(({ item, words }) => ({
      item,
      rarity: words.reduce((sum, word) => sum + rarityOf(word), 0) / Math.sqrt(words.length || 1),
    }))
    .reverse()
    .sort((a, b) => b.rarity - a.rarity)
    .map(({ item }) => item);
}

import type { Retraction } from '../../facts/fact.ts';
import { contentWords, normalize } from '../../text/words.ts';

// The first release stored a withdrawal as its words, and hid other wordings too. Those have to stay hidden.

const NEARLY_ALL = 0.85;

interface Worded {
  at: number;
  text: string;
  words: string[];
}

/** Files each withdrawal under so many of its words that a text which repeats it must have one of them. */
function indexByWord(withdrawals: Retraction[]): Map<string, Worded[]> {
  const index = new Map<string, Worded[]>();
  const sizeOf = (word: string): number => index.get(word)?.length ?? 0;
  for (const { at, text = '' } of withdrawals) {
    const words = [...new Set(contentWords(text))];
    const needed = Math.floor(words.length * (1 - NEARLY_ALL)) + 1;
    // The words with the shortest lists, so that no list grows long.
    const unused = words.filter((word) => !index.has(word));
    const chosen = unused.length >= needed ? unused : words.toSorted((a, b) => sizeOf(a) - sizeOf(b));
    for (const word of words.length ? chosen.slice(0, needed) : [''])
      index.set(word, [...(index.get(word) ?? []), { at, text, words }]);
  }
  return index;
}

export function matchWorded(withdrawals: Retraction[]): (text: string, saidAt: number) => boolean {
  const latest = withdrawals.reduce((most, { at }) => Math.max(most, at), -1);
  let index: Map<string, Worded[]> | undefined;
  return (text, saidAt) => {
    if (saidAt > latest) return false;
    index ??= indexByWord(withdrawals);
    const own = new Set(contentWords(text));
    const isRepeated = ({ at, text: withdrawn, words }: Worded): boolean => {
      let spare = words.length * (1 - NEARLY_ALL);
      if (at < saidAt || words.some((word) => !own.has(word) && --spare < 0)) return false;
      return words.length > 2 || ` ${normalize(text)} `.includes(` ${normalize(withdrawn)} `);
    };
    return ['', ...own].some((word) => index?.get(word)?.some(isRepeated));
  };
}

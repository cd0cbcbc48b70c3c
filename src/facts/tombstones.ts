import { contentWords, normalize, shortHash } from '../text/words.ts';
import { itemKey } from './ids.ts';
import type { IsWithdrawn } from './withdrawn.ts';
import { nothingWithdrawn } from './withdrawn.ts';

/** One run of `forget`. It holds hashes, so that no copy of the text is made. */
export interface Withdrawal {
  at: number;
  hashes: string[];
}

/** What the first release stored in its place. It hid other wordings too, and they have to stay hidden. */
export interface WordedWithdrawal {
  at: number;
  text: string;
}

const NEARLY_ALL = 0.85;

/** Texts have one hash only if they are one item. Joining sentences may have put a comma or semicolon after one. */
export function withdrawalHash(text: string): string {
  const key = itemKey(text).replace(/[;,]$/, '');
  return shortHash(key, 7) + shortHash(`${key.length}${key}`, 7);
}

interface Worded extends WordedWithdrawal {
  words: string[];
}

/** Files each withdrawal under so many of its words that a text which repeats it must have one of them. */
function indexByWord(withdrawals: WordedWithdrawal[]): Map<string, Worded[]> {
  const index = new Map<string, Worded[]>();
  const sizeOf = (word: string): number => index.get(word)?.length ?? 0;
  for (const { at, text } of withdrawals) {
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

function matchWorded(withdrawals: WordedWithdrawal[]): IsWithdrawn {
  const index = indexByWord(withdrawals);
  const latest = withdrawals.reduce((most, { at }) => Math.max(most, at), 0);
  return (text, saidOnPurposeAt = 0) => {
    if (saidOnPurposeAt > latest) return false;
    const own = new Set(contentWords(text));
    const isRepeated = ({ at, text: withdrawn, words }: Worded): boolean => {
      let spare = words.length * (1 - NEARLY_ALL);
      if (at < saidOnPurposeAt || words.some((word) => !own.has(word) && --spare < 0)) return false;
      return words.length > 2 || ` ${normalize(text)} `.includes(` ${normalize(withdrawn)} `);
    };
    return ['', ...own].some((word) => index.get(word)?.some(isRepeated));
  };
}

/**
 * A test whose cost does not grow with the number of withdrawals. Nearly no text has one of the `hashes`, so the
 * withdrawals themselves are read only when one does.
 */
export function matchWithdrawals(
  hashes: Set<string>,
  read: () => Withdrawal[],
  worded: WordedWithdrawal[],
): IsWithdrawn {
  if (!hashes.size && !worded.length) return nothingWithdrawn;
  let times: Map<string, number> | undefined;
  const withdrawnAt = (hash: string): number => {
    if (!hashes.has(hash)) return -1;
    times ??= new Map(
      read()
        .toSorted((a, b) => a.at - b.at)
        .flatMap(({ at, hashes: own }) => own.map((each) => [each, at] as const)),
    );
    return times.get(hash) ?? -1;
  };
  const isWorded = worded.length ? matchWorded(worded) : nothingWithdrawn;
  return (text, saidOnPurposeAt = 0) =>
    (hashes.size > 0 && withdrawnAt(withdrawalHash(text)) >= saidOnPurposeAt) || isWorded(text, saidOnPurposeAt);
}

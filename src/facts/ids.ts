import { normalize, shortHash } from '../text/words.ts';

/** Symbols that change what words mean, as in C++, `x > 1`, `-1` or ✅. Prose's own punctuation is not among them. */
const SYMBOLS = /[+#<>=*&|%$@~^\\\u2190-\u2bff\ud800-\udfff]+|(?<!\S)[-!.]+(?=\w)/g;

/** An item's id follows from its words and symbols, so it is the same in every session that carries it. */
export const itemId = (text: string): string => shortHash([normalize(text), ...(text.match(SYMBOLS) ?? [])].join(' '));

/** Earlier releases made ids from the words alone. */
export const wordsId = (text: string): string => shortHash(normalize(text));

/** Two texts are one item only if they differ in nothing but case, spacing, quotes and the last full stop. */
export const itemKey = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/[`"“”]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[.。!！]$/, '');

/** The items that have this id, or else those that had it in an earlier release. */
export function withId<T extends { id?: string; text: string }>(items: T[], id: string): T[] {
  const current = items.filter((item) => item.id === id || (item.id?.length !== id.length && itemId(item.text) === id));
  return current.length ? current : items.filter(({ text }) => wordsId(text) === id);
}

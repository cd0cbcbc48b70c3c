// Explicit ranges: Unicode property classes cost milliseconds to compile, and hooks start cold.
const CJK = '\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u0e00-\u0e7f';
const LETTER = 'a-z\u00c0-\u0dff\u0e80-\u1fff';
const WORD = new RegExp(`[${CJK}]+|[0-9${LETTER}]+`, 'g');
const DENSE = new RegExp(`[${CJK}]`, 'g');
const STARTS_DENSE = new RegExp(`^[${CJK}]`);

const COMMON = new Set(
  `a about after all also am an and any are as at be been before but by can could d did do does for from get go going
  had has have he her here his how i if in into is it its just let ll m me more my now of ok okay on one or our out
  please re s she so some t than that the their them then there these they this those to too up us ve very was we
  were what when where which while who why will with would you your`.split(/\s+/),
);

const stem = (word: string): string => (word.length > 4 ? word.replace(/(?:ing|ed|es|s|ly|e)$/, '') : word);

/** Content words, stemmed. Scripts without spaces give overlapping pairs of characters. */
export function contentWords(text: string): string[] {
  const words: string[] = [];
  for (const run of text.toLowerCase().match(WORD) ?? []) {
    if (run >= '\u0e00' && STARTS_DENSE.test(run)) {
      for (let i = 0; i < Math.max(1, run.length - 1); i++) words.push(run.slice(i, i + 2));
    } else if (!COMMON.has(run)) words.push(stem(run));
  }
  return words;
}

/** Length in Latin letters' worth: one Chinese character says about as much as three. */
export const weightedLength = (text: string): number => text.length + 2 * (text.match(DENSE)?.length ?? 0);

/** The text without case, spacing or punctuation, for telling whether two texts are the same. */
export const normalize = (text: string): string => text.toLowerCase().match(WORD)?.join(' ') ?? text.trim();

export const contains = (text: string, phrase: string): boolean => normalize(text).includes(normalize(phrase));

/** A short label for content (FNV-1a). Not for security, and it spares hooks loading `node:crypto`. */
export function shortHash(text: string, length = 5): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36).padStart(length, '0').slice(-length);
}

// The one tokeniser of search, for texts and queries. A term whose plain spelling differs is `plain|original`.

const UNSPACED =
  '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}\\p{Script=Thai}\\p{Script=Lao}\\p{Script=Khmer}\\p{Script=Myanmar}ー';
const WORD = new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+(?:\\+\\+|#(?!\\w))?`, 'gu');
const ASCII_WORD = /[a-z0-9]+(?:\+\+|#(?!\w))?/g;
export const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
/** Accents, and the vowel signs of Hebrew and Arabic. In other scripts a mark is part of the letter. */
const MARKS = /[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f]/gu;
const PLAIN: Record<string, string> = {
  ß: 'ss',
  ı: 'i',
  ς: 'σ',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  æ: 'ae',
  œ: 'oe',
  ة: 'ه',
  ى: 'ي',
};
/** Arabic and Hebrew write articles and prepositions as part of the next word. */
const ATTACHED = [/^[وف]?(?:[بك]?ال|لل)(?=..)/, /^[وبل](?=...)/, /^[והבלמשכ](?=...)/, /^[וש][הבלמ](?=...)|^מה(?=...)/];
const ENGLISH = new Set('the and of to is are it that for with this you be not we on'.split(' '));
const NAME = /[A-Za-z0-9_\u00c0-\u024f\u0370-\u052f]+/g;
/** Between the parts of `snake_case`, `camelCase` and `HTTPServer`, but not inside `URLs` or `E2E`. */
const SEAM = /_+|(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}(?!s(?!\p{Ll}))\p{Ll})/u;
const MAY_HAVE_SEAM = /.[^a-z0-9]/;

export const fold = (word: string): string =>
  word
    .normalize('NFD')
    .replace(MARKS, '')
    .replace(/[ßıςøłđæœةى]/g, (letter) => PLAIN[letter] ?? letter)
    .normalize('NFC');

const wordsIn = (text: string): string[] =>
  /[^\0-~]/.test(text)
    ? (text.normalize('NFKC').toLowerCase().match(WORD) ?? [])
    : (text.toLowerCase().match(ASCII_WORD) ?? []);

/** The word, and what it may be without an attached article. */
export const bareForms = (plainWord: string): string[] => [
  ...new Set([plainWord, ...ATTACHED.map((prefix) => plainWord.replace(prefix, ''))]),
];

function termsOfWord(word: string): string | string[] {
  if (!/[^\0-~]/.test(word) || IS_UNSPACED.test(word)) return word;
  const [plainWord = word, ...bare] = bareForms(fold(word));
  return [plainWord === word ? word : `${plainWord}|${word}`, ...bare];
}

/** A text's words in lower case, and the parts of each identifier in it. The words have each identifier whole. */
export function tokenize(text: string): { words: string[]; names: string[][] } {
  const names: string[][] = [];
  const joined = text.replace(NAME, (name) => {
    const parts = MAY_HAVE_SEAM.test(name) ? name.split(SEAM).filter(Boolean) : [];
    if (parts.length < 2) return name;
    names.push(parts.flatMap(wordsIn));
    return parts.join('');
  });
  return { words: wordsIn(joined), names };
}

/** Case does not show where a word ends, so neighbours are also joined: `parseGraphQLQuery` has "graphql". */
const withNeighbours = (parts: string[]): string[] =>
  parts.length > 2 ? [...parts, ...parts.slice(1).map((part, i) => parts[i] + part)] : parts;

export function termsOf(text: string): string[] {
  const { words, names } = tokenize(text);
  return [...words, ...names.flatMap(withNeighbours)].flatMap(termsOfWord);
}

/** Other languages' endings would find "plan" for "planet", so English text and code are stemmed only as English. */
export const looksEnglish = (terms: string[]): boolean =>
  terms.some((term) => ENGLISH.has(term)) || (terms.length < 3 && !/[^\0-~]/.test(terms.join('')));

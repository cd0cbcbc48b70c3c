// A text's searchable form: its words between spaces. A word whose plain spelling differs is `plain|original`.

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
const ENGLISH = / (?:the|and|of|to|is|are|it|that|for|with|this|you|be|not|we|on) /;

export const fold = (word: string): string =>
  word
    .normalize('NFD')
    .replace(MARKS, '')
    .replace(/[ßıςøłđæœةى]/g, (letter) => PLAIN[letter] ?? letter)
    .normalize('NFC');

export const wordsIn = (text: string): string[] =>
  /[^\0-~]/.test(text)
    ? (text.normalize('NFKC').toLowerCase().match(WORD) ?? [])
    : (text.toLowerCase().match(ASCII_WORD) ?? []);

/** The word, and what it may be without an attached article. */
export const bareForms = (plainWord: string): string[] => [
  ...new Set([plainWord, ...ATTACHED.map((prefix) => plainWord.replace(prefix, ''))]),
];

function termsOfWord(word: string): string {
  if (!/[^\0-~]/.test(word) || IS_UNSPACED.test(word)) return word;
  const [plainWord = word, ...bare] = bareForms(fold(word));
  return [plainWord === word ? word : `${plainWord}|${word}`, ...bare].join(' ');
}

/** Whole identifiers and their parts are both terms, so `roundMinor` is found by "round". */
export function termsOf(text: string): string {
  const parts =
    text
      .match(/\b[a-zA-Z][a-z]+[A-Z]\w*/g)
      ?.join(' ')
      .replace(/([a-z])([A-Z])/g, '$1 $2') ?? '';
  return ` ${[...new Set(wordsIn(`${text} ${parts}`))].map(termsOfWord).join(' ')} `;
}

/** Other languages' endings would find "plan" for "planet", so English text and code are stemmed only as English. */
export const looksEnglish = (terms: string): boolean => ENGLISH.test(terms) || !/[^\0-~]| \S+ \S+ \S/.test(terms);

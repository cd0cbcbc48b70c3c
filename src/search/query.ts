import { memo } from '../text/memo.ts';
import { contentWords } from '../text/words.ts';
import { englishStem, shareStem } from './stems.ts';
import { bareForms, fold, IS_UNSPACED, looksEnglish, wordsIn } from './terms.ts';

/** One word of a query. */
export interface Sought {
  /** Finds the terms that may be forms of it. */
  pattern: RegExp;
  /** How well a term fits, from 0 to 1. */
  fit(term: string, isEnglish: boolean): number;
}

const FIT = { exact: 1, stem: 0.85, start: 0.6, typo: 0.4 };
const ANCHOR = 3;
const MOST_WORDS = 24;

const escaped = (text: string): string => text.replace(/[+#]/g, '[$&]');

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** One letter added or dropped, or two swapped. A changed letter too often makes another word. */
function isTypo(a: string, b: string): boolean {
  const at = sharedStart(a, b);
  const rest = (skipA: number, skipB: number): boolean => a.slice(at + skipA) === b.slice(at + skipB);
  return rest(1, 0) || rest(0, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && rest(2, 2));
}

function fitOf(word: string, plainWord: string, term: string, isEnglish: boolean): number {
  const [plainTerm = term, original = plainTerm] = term.split('|');
  if (plainTerm === plainWord) return FIT.exact;
  if (/\d/.test(plainWord)) return plainWord.length > 5 && plainTerm.startsWith(plainWord) ? FIT.start : 0;
  if (isEnglish && original < '\x7f' ? englishStem(plainWord) === englishStem(plainTerm) : shareStem(word, original))
    return FIT.stem;
  const shared = sharedStart(plainWord, plainTerm);
  if (shared === plainWord.length && shared >= (plainWord < '\x7f' ? 4 : 3)) return FIT.start;
  // For languages that have no stemmer here: a long common start, and short endings.
  if (
    !isEnglish &&
    shared >= (plainWord < '\u0250' ? 6 : 4) &&
    Math.max(plainWord.length, plainTerm.length) - shared <= 3
  )
    return FIT.start;
  return plainWord.length > 5 && [plainTerm, englishStem(plainTerm)].some((form) => isTypo(plainWord, form))
    ? FIT.typo
    : 0;
}

function spacedWord(word: string): Sought {
  const forms = bareForms(fold(word));
  const fitIn = (isEnglish: boolean): ((term: string) => number) =>
    memo(100_000, (term) => Math.max(...forms.map((form, i) => fitOf(i ? form : word, form, term, isEnglish))));
  const [english, other] = [fitIn(true), fitIn(false)];
  const anchors = forms.map((form) =>
    form.length < ANCHOR ? `${escaped(form)}(?=[ |])` : escaped(form.slice(0, ANCHOR)),
  );
  return {
    pattern: new RegExp(` (?:${anchors.join('|')})[^ ]*`, 'g'),
    fit: (term, isEnglish) => (isEnglish ? english : other)(term.slice(1)),
  };
}

/** In a script without spaces a word is found anywhere in a run, also without a Japanese ending or a Korean particle. */
function unspacedWord(word: string): Sought {
  const stem = word.replace(
    /(?<=\p{Script=Han})\p{Script=Hiragana}+$|(?<=\p{Script=Hangul}{2})(?:에서|으로|[은는이가을를의에로와과도])$/u,
    '',
  );
  return { pattern: new RegExp(`${word}|${stem}`, 'g'), fit: (term) => (term === word ? FIT.exact : FIT.stem) };
}

/** A run's words. The dictionary splits a word that it lacks into single characters, which are then one word again. */
function splitRun(run: string): string[] {
  if (/\p{Script=Hangul}/u.test(run)) return [run];
  const segments = Array.from(
    new Intl.Segmenter('und', { granularity: 'word' }).segment(run),
    ({ segment }) => segment,
  );
  const isGrammar = (segment: string): boolean => /^(?:\p{Script=Hiragana}+|[的了吗是在和])$/u.test(segment);
  const words: string[] = [];
  for (const [i, segment] of segments.entries()) {
    const before = segments[i - 1];
    if (isGrammar(segment)) continue;
    words.push(
      segment.length === 1 && before?.length === 1 && !isGrammar(before) ? `${words.pop()}${segment}` : segment,
    );
  }
  return words.length ? words : [run];
}

export function parseQuery(query: string): Sought[] {
  const all = wordsIn(query);
  const telling = all.filter((word) => /[^a-z]/.test(word) || contentWords(word).length > 0);
  const words = telling.flatMap((word) => (IS_UNSPACED.test(word) ? splitRun(word) : [word]));
  // What an apostrophe leaves of an article, as in "l'élève".
  const long = words.filter((word) => !/^(?:[a-z]|qu|dell|all|nell)$/.test(word));
  return [...new Set(long.length ? long : words)]
    .slice(0, MOST_WORDS)
    .map((word) => (IS_UNSPACED.test(word) ? unspacedWord(word) : spacedWord(word)));
}

/** How many of the query's words these terms have. */
export const countFitting = (sought: Sought[], terms: string): number =>
  sought.filter(({ pattern, fit }) => terms.match(pattern)?.some((term) => fit(term, looksEnglish(terms)))).length;

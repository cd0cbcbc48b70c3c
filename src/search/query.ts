import { UsageError } from '../errors.ts';
import { contentWords } from '../text/words.ts';
import { englishStem, matchStem } from './stems.ts';
import { bareForms, fold, IS_UNSPACED, looksEnglish, termsOf, tokenize } from './terms.ts';

/** What finds the forms of a word. */
interface Forms {
  /** Where they can be among sorted terms: from the first text up to the second. */
  ranges: [string, string][];
  /** How well a term fits, from 0 to 1. */
  fit(term: string, isEnglish: boolean): number;
}

/** One word of a query. */
export interface Sought extends Forms {
  /** The parts of an identifier weigh as much together as one word does. */
  weight: number;
  /** How much of the query it is, from 0 to 1. An identifier counts by its parts, so the whole has none. */
  share: number;
}

const FIT = { exact: 1, stem: 0.85, start: 0.6, typo: 0.4 };
const ANCHOR = 3;
const MOST_WORDS = 24;
const MOST_PARTS = 8;
const LONGEST_QUERY = 1000;
const LAST = '\uffff';
/** Thai, the first script without spaces. */
const FIRST_UNSPACED = '\u0e00';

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

/** How well a term fits one form of a word. */
function matchForm(word: string, plainWord: string): Forms['fit'] {
  const stem = englishStem(plainWord);
  const sharesStem = matchStem(word);
  return (term, isEnglish) => {
    const [plainTerm = term, original = plainTerm] = term.split('|');
    if (plainTerm === plainWord) return FIT.exact;
    if (/\d/.test(plainWord)) return plainWord.length > 5 && plainTerm.startsWith(plainWord) ? FIT.start : 0;
    const termStem = englishStem(plainTerm);
    const isPlainEnglish = isEnglish && !/[^\0-~]/.test(original);
    if (isPlainEnglish ? stem === termStem : sharesStem(original)) return FIT.stem;
    const shared = sharedStart(plainWord, plainTerm);
    if (shared === plainWord.length && shared >= (plainWord < '\x7f' ? 4 : 3)) return FIT.start;
    // For languages that have no stemmer here: a long common start, and short endings.
    const longestEnding = Math.max(plainWord.length, plainTerm.length) - shared;
    if (!isPlainEnglish && shared >= (plainWord < '\u0250' ? 6 : 4) && longestEnding <= 3) return FIT.start;
    return plainWord.length > 5 && (isTypo(plainWord, plainTerm) || isTypo(plainWord, termStem)) ? FIT.typo : 0;
  };
}

function spacedWord(word: string): Forms {
  const forms = bareForms(fold(word));
  // A stem may be shorter than the anchor: "using" and "use".
  const anchors = forms.map((form) => form.slice(0, Math.min(ANCHOR, englishStem(form).length)));
  const matchers = forms.map((form, i) => matchForm(i ? form : word, form));
  const known = [new Map<string, number>(), new Map<string, number>()] as const;
  return {
    ranges: [...new Set(anchors)].map((anchor) => [anchor, anchor + LAST]),
    fit(term, isEnglish) {
      const fits = known[isEnglish ? 1 : 0];
      let fit = fits.get(term);
      if (fit !== undefined) return fit;
      fit = Math.max(...matchers.map((match) => match(term, isEnglish)));
      // The term is a slice of an index, and as a key it would keep all of that in memory.
      fits.set(Buffer.from(term).toString(), fit);
      return fit;
    },
  };
}

/** A text may have an identifier all in one case, which shows no parts. Then it has each of them. */
function partOf(whole: Forms, word: string): Forms {
  const part = spacedWord(word);
  return {
    ranges: [...new Map([...part.ranges, ...whole.ranges])],
    fit: (term, isEnglish) => Math.max(part.fit(term, isEnglish), whole.fit(term, isEnglish)),
  };
}

/** In a script without spaces a word is found anywhere in a run, also without a Japanese ending or a Korean particle. */
function unspacedWord(word: string): Forms {
  const stem = word.replace(
    /(?<=\p{Script=Han})\p{Script=Hiragana}+$|(?<=\p{Script=Hangul}{2})(?:에서|으로|[은는이가을를의에로와과도])$/u,
    '',
  );
  return {
    ranges: [[FIRST_UNSPACED, LAST]],
    fit: (term) => (term.includes(word) ? FIT.exact : term.includes(stem) ? FIT.stem : 0),
  };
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
  if (query.length > LONGEST_QUERY) throw new UsageError(`A query has at most ${LONGEST_QUERY} characters.`);
  const { words: all, names } = tokenize(query);
  const telling = all.filter((word) => /[^a-z]/.test(word) || contentWords(word).length > 0);
  const words = telling.flatMap((word) => (IS_UNSPACED.test(word) ? splitRun(word) : [word]));
  if (!words.length) throw new UsageError('The query has no word to search for.');
  // What an apostrophe leaves of an article, as in "l'élève".
  const long = words.filter((word) => !/^(?:[a-z]|qu|dell|all|nell)$/.test(word));
  const distinct = [...new Set(long.length ? long : words)].slice(0, MOST_WORDS);
  const share = 1 / distinct.length;
  return distinct.flatMap((word): Sought[] => {
    if (IS_UNSPACED.test(word)) return [{ ...unspacedWord(word), weight: 1, share }];
    const parts = names.find((name) => name.join('') === word)?.slice(0, MOST_PARTS) ?? [];
    const whole = spacedWord(word);
    return [
      { ...whole, weight: 1, share: parts.length ? 0 : share },
      ...parts.map((part) => ({ ...partOf(whole, part), weight: 1 / parts.length, share: share / parts.length })),
    ];
  });
}

/** Shares are sums of fractions, so exactly a half can come out a little above or below it. */
export const isMost = (share: number): boolean => share > 0.501;

/** The share of a query that a text has, from 0 to 1. */
export function shareIn(sought: Sought[], text: string): number {
  const terms = termsOf(text);
  const isEnglish = looksEnglish(terms);
  const isThere = ({ ranges, fit }: Sought): boolean =>
    terms.some((term) => ranges.some(([from, to]) => term >= from && term < to) && fit(term, isEnglish));
  return sought.filter(isThere).reduce((sum, { share }) => sum + share, 0);
}

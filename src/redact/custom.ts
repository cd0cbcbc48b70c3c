import { Failure } from '../errors.ts';
import { endsWithin } from '../system/time-limit.ts';
import { memo } from '../text/memo.ts';
import { plain } from '../text/plain.ts';
import type { ErasedText } from './erased.ts';
import { findErased } from './erased.ts';
import { readPattern } from './pattern.ts';
import { MASK, type Redactor, redact } from './redact.ts';
import type { Span } from './union.ts';
import { alsoMask } from './union.ts';

const TIME_LIMITS = { text: 100, probe: 15 };
/** A pattern that runs away on this would do so on nearly any text. */
const ORDINARY =
  'Please make the refunds round like the charges do, and then run all of the tests in src/billing again!';
/** Many sound patterns take quadratic time on one long word, such as a pasted hash or image. */
const LONG_WORD = /\S{200,}/g;

function spansOf(pattern: RegExp, text: string, limit: number): Span[] | undefined {
  let spans: Span[] = [];
  const find = (): void => {
    spans = Array.from(text.matchAll(pattern), ({ index, 0: found }): Span => [index, index + found.length]);
  };
  return endsWithin(limit, find) ? spans : undefined;
}

/** What a pattern finds. Whatever it cannot search in time counts as found. */
function findOrWithhold(pattern: RegExp, text: string, warn: (message: string) => void): Span[] {
  const spans = spansOf(pattern, text, TIME_LIMITS.text);
  if (spans) return spans;
  const long = Array.from(text.matchAll(LONG_WORD), ({ index, 0: word }): Span => [index, index + word.length]);
  const rest = long.length
    ? spansOf(
        pattern,
        text.replace(LONG_WORD, (word) => '\0'.repeat(word.length)),
        TIME_LIMITS.text,
      )
    : undefined;
  warn(
    `The redactPatterns entry /${pattern.source}/ is too slow on some text, which was therefore masked. Simplify it.`,
  );
  return rest ? [...long, ...rest] : [[0, text.length]];
}

export interface Patterns {
  sources: string[];
  /** Whether the person may have written it, and not a repository. It can start git, so it is asked only of a bad one. */
  isOwn(source: string): boolean;
  erased: ErasedText[];
}

/** Masks the union of what the built-in filter, the patterns and the erased secrets' hashes find in the original text. */
export function createRedactor({ sources, isOwn, erased }: Patterns, warn: (message: string) => void): Redactor {
  if (!sources.length && !erased.length) return redact;
  const refuse = (source: string, problem: string, cost: string, cure: string): void => {
    const entry = `The redactPatterns entry /${source}/ ${problem}`;
    // Without the person's own pattern nothing is stored, and the host's log keeps it all until that is mended.
    if (isOwn(source)) throw new Failure(`${entry}, so nothing is saved. ${cure}`);
    warn(`${entry}, and ${cost}. ${cure}`);
  };
  const usableReadings = (source: string): RegExp[] => {
    const { readings, foreign } = readPattern(source);
    if (foreign)
      refuse(source, `has ${foreign}, which JavaScript cannot read there`, 'may miss secrets', 'Rewrite it.');
    const isSlow = (reading: RegExp): boolean =>
      !spansOf(reading, ORDINARY, TIME_LIMITS.probe) &&
      !(isOwn(source) && spansOf(reading, ORDINARY, TIME_LIMITS.text));
    // The later readings would be as slow, and each try costs a hook time.
    const slow = readings.findIndex(isSlow);
    if (slow < 0) return readings;
    refuse(source, 'is too slow for any text', 'was skipped', 'Simplify it.');
    return readings.slice(0, slow);
  };
  let patterns: RegExp[] | undefined;
  return memo(500, (given) => {
    patterns ??= sources.flatMap(usableReadings);
    const text = plain(given);
    let spans = findErased(text, erased);
    for (const pattern of patterns) {
      spans = spans.concat(findOrWithhold(pattern, text, warn));
      if (text && spans.some(([start, end]) => end - start === text.length)) return MASK;
    }
    return alsoMask(text, redact(text), spans);
  });
}

import { Failure } from '../errors.ts';
import { endsWithin } from '../system/time-limit.ts';
import { memo } from '../text/memo.ts';
import { plain } from '../text/plain.ts';
import type { ErasedText } from './erased.ts';
import { findErased } from './erased.ts';
import { MASK, type Redactor, redact } from './redact.ts';
import type { Span } from './union.ts';
import { alsoMask } from './union.ts';

const TIME_LIMITS = { text: 100, probe: 15 };
/** A pattern that runs away on this would do so on nearly any text. */
const ORDINARY =
  'Please make the refunds round like the charges do, and then run all of the tests in src/billing again!';
/** Many sound patterns take quadratic time on one long word, such as a pasted hash or image. */
const LONG_WORD = /\S{200,}/g;

/** A pattern as people write one: bare, between slashes, or after `(?i)`. */
export function compilePattern(written: string): RegExp {
  const [, source = written, flags = ''] = /^\/(.+)\/([gimsu]*)$/s.exec(written) ?? [];
  const isCaseless = source.startsWith('(?i)');
  return new RegExp(source.slice(isCaseless ? 4 : 0), [...new Set(`g${flags}${isCaseless ? 'i' : ''}`)].join(''));
}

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
  const isUsable = (source: string): boolean => {
    const endsIn = (limit: number): boolean => spansOf(compilePattern(source), ORDINARY, limit) !== undefined;
    if (endsIn(TIME_LIMITS.probe) || (isOwn(source) && endsIn(TIME_LIMITS.text))) return true;
    const problem = `The redactPatterns entry /${source}/ is too slow for any text`;
    // Without the person's own pattern nothing is stored, and the host's log keeps it all until that is mended.
    if (isOwn(source)) throw new Failure(`${problem}, so nothing is saved. Simplify it.`);
    warn(`${problem}, and was skipped. Simplify it.`);
    return false;
  };
  let patterns: RegExp[] | undefined;
  return memo(500, (given) => {
    patterns ??= sources.filter(isUsable).map(compilePattern);
    const text = plain(given);
    let spans = findErased(text, erased);
    for (const pattern of patterns) {
      spans = spans.concat(findOrWithhold(pattern, text, warn));
      if (text && spans.some(([start, end]) => end - start === text.length)) return MASK;
    }
    return alsoMask(text, redact(text), spans);
  });
}

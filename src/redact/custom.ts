import { hasCode } from '../errors.ts';
import { withTimeLimit } from '../system/time-limit.ts';
import { plain } from '../text/plain.ts';
import { MASK, type Redactor, redact } from './redact.ts';

const PATTERN_TIME_LIMIT = 250;

/** A pattern as people write one: bare, between slashes, or after `(?i)`. */
export function compilePattern(written: string): RegExp {
  const [, source = written, flags = ''] = /^\/(.+)\/([gimsu]*)$/s.exec(written) ?? [];
  const isCaseless = source.startsWith('(?i)');
  return new RegExp(source.slice(isCaseless ? 4 : 0), [...new Set(`g${flags}${isCaseless ? 'i' : ''}`)].join(''));
}

/** Adds the settings' own patterns. A cloned project can supply them, so one that runs away is dropped. */
export function createRedactor(sources: string[], warn: (message: string) => void): Redactor {
  const patterns = new Set(sources.map(compilePattern));
  return (text) => {
    let result = plain(text);
    for (const pattern of patterns) {
      try {
        withTimeLimit(PATTERN_TIME_LIMIT, () => {
          result = result.replace(pattern, (found) => found && MASK);
        });
      } catch (error) {
        if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
        patterns.delete(pattern);
        warn(`The redactPatterns entry /${pattern.source}/ is too slow and was skipped. Simplify it.`);
      }
    }
    return redact(result);
  };
}

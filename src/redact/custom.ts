import { Script } from 'node:vm';
import { hasCode } from '../errors.ts';
import { plain } from '../text/plain.ts';
import { MASK, type Redactor, redact } from './redact.ts';

const PATTERN_TIME_LIMIT = 250;

/** Runs `work`, and throws ERR_SCRIPT_EXECUTION_TIMEOUT past the limit. Only a script's watchdog can stop a regex. */
export function withTimeLimit(milliseconds: number, work: () => void): void {
  const slot = Symbol.for('session-continuity.work');
  Reflect.set(globalThis, slot, work);
  new Script(`globalThis[Symbol.for('${slot.description}')]()`).runInThisContext({ timeout: milliseconds });
}

/** Adds the settings' own patterns. A cloned project can supply them, so one that runs away is dropped. */
export function createRedactor(sources: string[], warn: (message: string) => void): Redactor {
  const patterns = new Set(sources.map((source) => new RegExp(source, 'g')));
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

import { Script } from 'node:vm';
import { hasCode } from '../errors.ts';

const SLOT = 'session-continuity.work';

/** Runs `work`, and throws ERR_SCRIPT_EXECUTION_TIMEOUT past the limit. Only a script's watchdog can stop busy code. */
export function withTimeLimit(milliseconds: number, work: () => void): void {
  Reflect.set(globalThis, Symbol.for(SLOT), work);
  new Script(`globalThis[Symbol.for('${SLOT}')]()`).runInThisContext({ timeout: milliseconds, displayErrors: false });
}

/** Whether `work` ends within this time. One miss may be a busy machine's or a garbage collection's, so it takes two. */
export function endsWithin(milliseconds: number, work: () => void): boolean {
  for (let attempt = 0, misses = 0; attempt < 8 && misses < 2; attempt++) {
    const before = process.cpuUsage();
    try {
      withTimeLimit(milliseconds, work);
      return true;
    } catch (error) {
      if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    }
    if (process.cpuUsage(before).user > milliseconds * 300) misses++;
  }
  return false;
}

import { Script } from 'node:vm';

const SLOT = 'session-continuity.work';

/** Runs `work`, and throws ERR_SCRIPT_EXECUTION_TIMEOUT past the limit. Only a script's watchdog can stop busy code. */
export function withTimeLimit(milliseconds: number, work: () => void): void {
  Reflect.set(globalThis, Symbol.for(SLOT), work);
  new Script(`globalThis[Symbol.for('${SLOT}')]()`).runInThisContext({ timeout: milliseconds, displayErrors: false });
}

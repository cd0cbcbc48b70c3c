import { setTimeout as sleep } from 'node:timers/promises';

export const TIMEOUT = 60_000;

/** Waits until `check` gives something. `describe` says what was there instead, for the error. */
export async function until<T>(check: () => T | undefined | false, describe: () => string = () => ''): Promise<T> {
  for (const deadline = Date.now() + TIMEOUT; Date.now() < deadline; await sleep(25)) {
    const value = check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${check}\n${describe()}`);
}

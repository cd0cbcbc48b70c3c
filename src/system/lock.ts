import { writeFileSync } from 'node:fs';
import { hasCode } from '../errors.ts';
import { remove, tryLstat } from './files.ts';
import { sleep } from './sleep.ts';

/** What a lock guards takes milliseconds, so one this old was left by a crash. */
const STALE = 10_000;

/** Runs `work` while no other process holds the lock at `path`. */
export function withLock<T>(path: string, work: () => T): T {
  for (;;) {
    try {
      writeFileSync(path, '', { flag: 'wx' });
      break;
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
    if (Math.abs(Date.now() - (tryLstat(path)?.mtimeMs ?? Date.now())) > STALE) remove(path);
    sleep(5 + Math.random() * 20);
  }
  try {
    return work();
  } finally {
    remove(path);
  }
}

// A running command's own files. They hold people's words, so they lie where `forget --erase` and `clear` reach them.

import { mkdtempSync } from 'node:fs';
import { hasCode } from '../errors.ts';
import { userFolder } from '../system/user-folders.ts';
import { Folder } from './folder.ts';

const SCRATCH = 'scratch';

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** Removes the folders of other processes: of those that have ended, or of all. */
export function removeScratch(area: Folder, whose: 'ended' | 'all'): void {
  for (const name of area.list(SCRATCH)) {
    const pid = Number.parseInt(name, 10);
    if (pid !== process.pid && (whose === 'all' || !isRunning(pid))) area.remove(`${SCRATCH}/${name}`);
  }
}

/** A new private folder, for the caller to remove. Should the caller be killed, the next one does that. */
export function makeScratch(area: Folder = new Folder(userFolder())): string {
  removeScratch(area, 'ended');
  return mkdtempSync(area.writable(`${SCRATCH}/${process.pid}-`));
}

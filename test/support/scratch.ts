import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { scratchFolders } from './system.ts';

/** Points the run at one scratch folder, so that no test can reach the real home. Returns what removes it. */
export default function useScratch(): () => Promise<void> {
  // Only the native call spells out Windows' short names, as git does.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'sc-')));
  Object.assign(process.env, {
    ...scratchFolders(join(folder, 'home'), folder),
    CODEX_HOME: join(folder, 'home/.codex'),
  });
  return () => rm(folder, { recursive: true, force: true, maxRetries: 5 });
}

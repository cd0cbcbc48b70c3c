import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { scratchFolders } from './system.ts';

/** Points the run at one scratch folder, so that no test can reach the real home. Returns what removes it. */
export default function useScratch(): () => void {
  // Only the native call spells out Windows' short names, as git does.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'sc-')));
  Object.assign(process.env, {
    ...scratchFolders(join(folder, 'home'), folder),
    CODEX_HOME: join(folder, 'home/.codex'),
  });
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

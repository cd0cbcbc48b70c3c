import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Points the run at one scratch folder, so that no test can reach the real home. Returns what removes it. */
export default function useScratch(): () => void {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sc-')));
  Object.assign(process.env, {
    TMPDIR: folder,
    HOME: join(folder, 'home'),
    CLAUDE_CONFIG_DIR: join(folder, 'home/.claude'),
    CODEX_HOME: join(folder, 'home/.codex'),
  });
  return () => rmSync(folder, { recursive: true, force: true });
}

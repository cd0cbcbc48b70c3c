import { join } from 'node:path';
import { readBytes, statOf } from '../system/files.ts';
import { claudeFolder, userFolder } from '../system/user-folders.ts';

export const appFolder = (): string => join(userFolder(), 'app');

/** Matches our hook commands, on any system and inside JSON. */
export const OUR_HOOK = /session-continuity[\\/]+app[\\/]/;

/**
 * The host runs a hook once for each place that registers it. So the plugin's stands by for a project's, and both for
 * the user's, and the briefing arrives once.
 */
export function isInstalledBefore(flags: string[], root: string): boolean {
  const user = join(claudeFolder(), 'settings.json');
  const earlier = flags.includes('plugin')
    ? [user, join(root, '.claude/settings.json')]
    : flags.includes('project')
      ? [user]
      : [];
  return earlier.some(
    (file) =>
      statOf(file)?.isFile() && OUR_HOOK.test(String(readBytes(file))) && statOf(join(appFolder(), 'dist/stop.cjs')),
  );
}

import { join } from 'node:path';
import { readBytes, tryStat } from '../system/files.ts';
import { claudeFolder, userFolder } from '../system/user-folders.ts';

export const appFolder = (): string => join(userFolder(), 'app');

/** Matches our hook commands, on any system and inside JSON. */
export const OUR_HOOK = /session-continuity[\\/]+app[\\/]/;

/**
 * The host runs a hook once for each place that registers it. For one briefing to arrive, the user's hooks
 * shadow the project's, and both shadow the plugin's.
 */
export function isShadowed(flags: string[], root: string): boolean {
  const user = join(claudeFolder(), 'settings.json');
  const earlier = flags.includes('plugin')
    ? [user, join(root, '.claude/settings.json')]
    : flags.includes('project')
      ? [user]
      : [];
  return earlier.some(
    (file) =>
      tryStat(file)?.isFile() && OUR_HOOK.test(String(readBytes(file))) && tryStat(join(appFolder(), 'dist/stop.cjs')),
  );
}

import { UsageError } from '../../errors.ts';
import { pathsOn } from '../../system/platform.ts';
import { shellWord } from '../../text/quoting.ts';
import { hooksRunning, type Place, type Setup } from '../setup.ts';

export function codexSetup({ platform, home, env, app, project }: Place): Setup {
  if (project)
    throw new UsageError('Codex hooks are installed for the user, not for one project. Leave out --project.');
  const { join, resolve } = pathsOn(platform);
  const isWindows = platform === 'win32';
  return {
    file: join(resolve(env.CODEX_HOME || join(home, '.codex')), 'hooks.json'),
    isLax: false,
    // Codex asks for approval again when a command changes, so these never do. A missing launcher must not block it.
    hooks: hooksRunning((bundle) => ({
      command: isWindows
        ? `node "${join(app, 'dist', bundle)}" codex`
        : `/bin/sh ${shellWord(join(app, 'hook.sh'))} ${bundle} codex || true`,
    })),
    skill: {
      folder: join(home, '.agents', 'skills', 'session-continuity'),
      command: isWindows ? `node "${join(app, 'dist', 'sc.cjs')}"` : shellWord(join(app, 'bin', 'session-continuity')),
    },
    advice:
      'Codex skips hooks until you approve them: start `codex` and approve the four session-continuity hooks (or use /hooks).',
  };
}

/** Whether Codex's config.toml records an approval for the hook at this position in hooks.json. */
export function isApproved(config: string, hook: string, group: number, handler: number): boolean {
  const event = hook.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
  return new RegExp(`hooks\\.json:${event}:${group}:${handler}["'][^[]*trusted_hash`).test(config);
}

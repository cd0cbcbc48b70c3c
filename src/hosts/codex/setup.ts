import { UsageError } from '../../errors.ts';
import { readBytes } from '../../system/files.ts';
import { pathsOn } from '../../system/platform.ts';
import { shellWord } from '../../text/quoting.ts';
import type { HookPosition, InstallEnvironment, Problem, Setup } from '../setup.ts';
import { CORE_HOOKS, registerHooks } from '../setup.ts';

export function codexSetup({ platform, home, env, app, project }: InstallEnvironment): Setup {
  if (project)
    throw new UsageError('Codex hooks are installed for the user, not for one project. Leave out --project.');
  const { join, resolve } = pathsOn(platform);
  const isWindows = platform === 'win32';
  const folder = resolve(env.CODEX_HOME || join(home, '.codex'));
  return {
    file: join(folder, 'hooks.json'),
    isLax: false,
    // Codex asks for approval again when a command changes, so these never do. A missing launcher must not block it.
    hooks: registerHooks(CORE_HOOKS, (bundle) => ({
      command: isWindows
        ? `node "${join(app, 'dist', bundle)}" codex`
        : `/bin/sh ${shellWord(join(app, 'hook.sh'))} ${bundle} codex || true`,
    })),
    skill: {
      folder: join(home, '.agents', 'skills', 'session-continuity'),
      command: isWindows ? `node "${join(app, 'dist', 'sc.cjs')}"` : shellWord(join(app, 'bin', 'session-continuity')),
    },
    checkApproval: (hooks) => checkApproval(folder, hooks),
    advice:
      'Codex skips hooks until you approve them: start `codex` and approve the four session-continuity hooks (or use /hooks).',
  };
}

/** Codex records each approval in config.toml, under the hook's position in hooks.json. */
function checkApproval(folder: string, hooks: HookPosition[]): Problem | undefined {
  const config = String(readBytes(`${folder}/config.toml`) ?? '');
  const isApproved = ({ hook, group, handler }: HookPosition): boolean => {
    const event = hook.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
    return new RegExp(`hooks\\.json:${event}:${group}:${handler}["'][^[]*trusted_hash`).test(config);
  };
  if (hooks.every(isApproved)) return undefined;
  return {
    detail: 'the hooks are not yet approved, so Codex skips them',
    cure: 'Start `codex` and approve the four session-continuity hooks, or use /hooks.',
  };
}

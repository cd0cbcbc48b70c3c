import { UsageError } from '../../errors.ts';
import { readBytes } from '../../system/files.ts';
import { pathsOn } from '../../system/platform.ts';
import type { HookPosition, InstallEnvironment, Problem, Setup } from '../setup.ts';
import { CORE_HOOKS, handlerFor, hookLine, registerHooks, SECOND_PART, sharedSkill } from '../setup.ts';

export function codexSetup(place: InstallEnvironment): Setup {
  if (place.project)
    throw new UsageError('Codex hooks are installed for the user, not for one project. Leave out --project.');
  const { join, resolve } = pathsOn(place.platform);
  const folder = resolve(place.env.CODEX_HOME || join(place.home, '.codex'));
  return {
    file: join(folder, 'hooks.json'),
    isLax: false,
    // Codex asks for approval again when a command changes, so these name neither Node nor a version.
    hooks: registerHooks(CORE_HOOKS, (_, hook) => ({ command: hookLine('codex', hook, place) })),
    secondPart: handlerFor('SessionStart', { command: hookLine('codex', 'SessionStart', place, SECOND_PART) }),
    skill: sharedSkill(place),
    checkApproval: (hooks) => checkApproval(folder, hooks),
    advice:
      'Codex skips hooks until you approve them: start `codex` and approve the session-continuity hooks (or use /hooks).',
  };
}

/** Codex records each approval in config.toml, under the hook's position in hooks.json. */
function checkApproval(folder: string, hooks: HookPosition[]): Problem | undefined {
  const config = String(readBytes(`${folder}/config.toml`) ?? '');
  const isApproved = ({ hook, group, handler }: HookPosition): boolean => {
    const event = hook.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
    return new RegExp(`hooks\\.json:${event}:${group}:${handler}["'][^[]*trusted_hash`).test(config);
  };
  const waiting = hooks.filter((hook) => !isApproved(hook));
  if (!waiting.length) return undefined;
  return {
    detail: `Codex skips the hooks that are not yet approved: ${waiting.map(({ hook }) => hook).join(', ')} (${waiting.length} of ${hooks.length})`,
    cure: 'Start `codex` and approve the session-continuity hooks, or use /hooks.',
  };
}

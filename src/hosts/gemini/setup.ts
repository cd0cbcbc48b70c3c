import * as z from 'zod/mini';
import { tryParse } from '../../system/json.ts';
import { pathsOn } from '../../system/platform.ts';
import { serverLaunch } from '../editors.ts';
import type { HookName } from '../host.ts';
import type { InstallEnvironment, Setup } from '../setup.ts';
import { hookLine, sharedSkill } from '../setup.ts';

// PreCompress is left out, since it fires before every request, whether or not anything is compressed.
const EVENTS: Record<string, HookName> = {
  BeforeAgent: 'SessionStart',
  // No event follows a compaction, so the briefing comes with the next prompt or tool result.
  AfterTool: 'SessionStart',
  AfterAgent: 'Stop',
  SessionEnd: 'SessionEnd',
};

const HOOK_NAME = 'session-continuity';

function findOffSwitch(settings: unknown): string | undefined {
  const config = tryParse(z.object({ hooksConfig: z.record(z.string(), z.unknown()) }), settings)?.hooksConfig;
  if (config?.enabled === false) return 'hooksConfig.enabled';
  return Array.isArray(config?.disabled) && config.disabled.includes(HOOK_NAME) ? 'hooksConfig.disabled' : undefined;
}

export function geminiSetup(place: InstallEnvironment): Setup {
  const { platform, project, env, home } = place;
  const setup: Setup = {
    file: pathsOn(platform).join(project ?? (env.GEMINI_CLI_HOME || home), '.gemini', 'settings.json'),
    isLax: true,
    server: { key: 'mcpServers', entry: serverLaunch(place, ['mcp']) },
    advice: 'Restart gemini to load the server.',
  };
  if (project) return setup;
  // Its timeouts are in milliseconds. Without a name it shows the person a hook's whole command.
  const handler = { type: 'command', name: HOOK_NAME, timeout: 10_000 } as const;
  const hooks = Object.entries(EVENTS).map(
    ([event, hook]) => [event, { ...handler, command: hookLine('gemini', hook, place) }] as const,
  );
  return {
    ...setup,
    hooks: Object.fromEntries(hooks),
    events: EVENTS,
    offSwitch: { projectFile: '.gemini/settings.json', find: findOffSwitch },
    skill: sharedSkill(place),
    advice: 'Restart gemini to load the server and the hooks. It runs hooks only in folders that you trust.',
  };
}

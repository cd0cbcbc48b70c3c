import { prettyJson } from '../../system/json.ts';
import { pathsOn } from '../../system/platform.ts';
import type { HookName } from '../host.ts';
import type { InstallEnvironment, Setup } from '../setup.ts';
import { CORE_HOOKS, hookLine, refuseProject, sharedSkill } from '../setup.ts';

const EVENTS: Record<string, HookName> = {
  sessionStart: 'SessionStart',
  // No event follows a compaction, so the briefing comes with the next prompt or tool result.
  userPromptSubmitted: 'SessionStart',
  postToolUse: 'SessionStart',
  preCompact: 'PreCompact',
  agentStop: 'Stop',
  sessionEnd: 'SessionEnd',
};

/** Copilot loads every file in its hooks folder, so we have one to ourselves. */
export function copilotSetup(place: InstallEnvironment): Setup {
  refuseProject('copilot', place);
  const { join, resolve } = pathsOn(place.platform);
  const folder = resolve(place.env.COPILOT_HOME || join(place.home, '.copilot'));
  const shell = place.platform === 'win32' ? 'powershell' : 'bash';
  const lineOf = (hook: HookName): string => hookLine('copilot', hook, place);
  const hooks = Object.entries(EVENTS).map(([event, hook]) => [
    event,
    [{ type: 'command', [shell]: lineOf(hook), timeoutSec: 10 }],
  ]);
  return {
    file: join(folder, 'hooks', 'session-continuity.json'),
    isLax: false,
    own: {
      text: prettyJson({ version: 1, hooks: Object.fromEntries(hooks) }),
      commands: Object.fromEntries(CORE_HOOKS.map((hook) => [hook, { command: lineOf(hook) }])),
    },
    skill: sharedSkill(place),
    signs: { folder, program: 'copilot' },
  };
}

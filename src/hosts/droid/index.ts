import { pathsOn } from '../../system/platform.ts';
import { callingProgram, sessionOfCaller } from '../caller.ts';
import { formatHookEnvelope, parseHookJson, sampleHookJson } from '../hook-json.ts';
import type { HookName, Host } from '../host.ts';
import { timeOfLastRow } from '../last-row.ts';
import { handlerFor, hookLine, refuseProject, sharedSkill } from '../setup.ts';
import { droidLogs } from './logs.ts';

const EVENTS: Record<string, HookName> = {
  SessionStart: 'SessionStart',
  // No event follows an automatic compaction, so the briefing comes with the next prompt or tool result.
  UserPromptSubmit: 'SessionStart',
  PostToolUse: 'SessionStart',
  Stop: 'Stop',
  SessionEnd: 'SessionEnd',
};

export const droid: Host = {
  name: 'droid',
  title: 'Factory Droid',
  oldestVersion: '0.215.0',
  logs: droidLogs,
  formatReply: formatHookEnvelope,
  measure: (text) => text.length,
  longBriefing: 'in one',
  // Of an output of 14,000 characters it shows 60 lines.
  outputLimit: 11_500,
  takesSummaryRequest: false,
  rewindsInACopy: true,
  // The model's commands are given no session id. They do get Droid's own programs on their PATH.
  currentSession: () => (/\.factory[\\/]bin/.test(process.env.PATH ?? '') ? sessionOfCaller('droid') : undefined),
  hostProcess: (known) => known ?? callingProgram(),
  compactedAt: (log) => timeOfLastRow(log, '"type":"compaction_state"'),

  parseHook(payload, isNamed) {
    const input = isNamed ? parseHookJson(payload, { UserPromptSubmit: 'prompt', PostToolUse: 'tool' }) : undefined;
    // A subagent is a session of its own, which only its log tells from the person's.
    return input?.log && droidLogs.header(input.log, false)?.subagent ? undefined : input;
  },

  setup(place) {
    refuseProject('droid', place);
    const hooks = Object.entries(EVENTS).map(
      ([event, hook]) => [event, handlerFor(hook, { command: hookLine('droid', hook, place) })] as const,
    );
    return {
      file: pathsOn(place.platform).join(place.env.FACTORY_HOME_OVERRIDE || place.home, '.factory', 'settings.json'),
      isLax: true,
      hooks: Object.fromEntries(hooks),
      events: EVENTS,
      skill: sharedSkill(place),
    };
  },

  sample(folder, cwd, request) {
    const row = (role: string, block: object): object => ({ type: 'message', message: { role, content: [block] } });
    return sampleHookJson(folder, cwd, [
      { type: 'session_start', id: 'trial', cwd },
      row('user', { type: 'text', text: request }),
      row('assistant', { type: 'tool_use', id: 'e', name: 'Create', input: { file_path: 'ledger.js' } }),
      row('user', { type: 'tool_result', tool_use_id: 'e' }),
    ]);
  },
};

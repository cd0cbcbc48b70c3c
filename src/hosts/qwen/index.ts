import * as z from 'zod/mini';
import { tryParse } from '../../system/json.ts';
import { pathsOn } from '../../system/platform.ts';
import { callingProgram } from '../caller.ts';
import { formatHookEnvelope, parseHookJson, sampleHookJson } from '../hook-json.ts';
import type { Host } from '../host.ts';
import { CORE_HOOKS, hookLine, refuseProject, registerHooks, sharedSkill } from '../setup.ts';
import { qwenLogs } from './logs.ts';

export const qwen: Host = {
  name: 'qwen',
  title: 'Qwen Code',
  oldestVersion: '0.23.4',
  logs: qwenLogs,
  parseHook: (payload, isNamed) => (isNamed ? parseHookJson(payload) : undefined),
  formatReply: formatHookEnvelope,
  measure: (text) => text.length,
  longBriefing: 'in one',
  takesSummaryRequest: true,
  currentSession: () => process.env.QWEN_CODE_SESSION_ID,
  hostProcess: (known) => known ?? callingProgram(),
  // `qwen -p` never reports its end, and must not be taken to have crashed.
  endsLate: { isOneSessionPerProcess: () => false },

  setup(place) {
    refuseProject('qwen', place);
    const { join, resolve } = pathsOn(place.platform);
    return {
      file: resolve(place.env.QWEN_HOME || join(place.home, '.qwen'), 'settings.json'),
      isLax: true,
      hooks: registerHooks(CORE_HOOKS, (_, hook) => ({ command: hookLine('qwen', hook, place) })),
      offSwitch: {
        projectFile: '.qwen/settings.json',
        find: (settings) => tryParse(z.object({ disableAllHooks: z.literal(true) }), settings) && 'disableAllHooks',
      },
      skill: sharedSkill(place),
    };
  },

  sample(folder, cwd, request) {
    const row = (type: string, part: object): object => ({ type, sessionId: 'trial', cwd, message: { parts: [part] } });
    return sampleHookJson(folder, cwd, [
      row('user', { text: request }),
      row('assistant', { functionCall: { id: 'e', name: 'write_file', args: { file_path: 'ledger.js' } } }),
      { ...row('tool_result', {}), toolCallResult: { callId: 'e', status: 'success' } },
    ]);
  },
};

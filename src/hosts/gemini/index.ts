import { callingProgram, sessionOfCaller } from '../caller.ts';
import { formatHookEnvelope, parseHookJson, sampleHookJson } from '../hook-json.ts';
import type { Host } from '../host.ts';
import { timeOfLastRow } from '../last-row.ts';
import { geminiLogs } from './logs.ts';
import { AFTER_SUMMARY } from './person.ts';
import { geminiSetup } from './setup.ts';

export const gemini: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  oldestVersion: '0.72.0',
  logs: geminiLogs,
  setup: geminiSetup,
  formatReply: (_, reply) => formatHookEnvelope('BeforeAgent', reply),
  measure: (text) => text.length,
  longBriefing: 'in one',
  takesSummaryRequest: false,
  currentSession: () => (process.env.GEMINI_CLI ? sessionOfCaller('gemini') : undefined),
  hostProcess: callingProgram,
  // What its own SessionStart injects is lost after /clear, and can cost a resumed session its prompt.
  startsAtFirstPrompt: true,
  compactedAt: (log) => timeOfLastRow(log, `"type":"gemini","content":[{"text":"${AFTER_SUMMARY}"`),

  parseHook: (payload, isNamed) =>
    isNamed ? parseHookJson(payload, { BeforeAgent: 'prompt', AfterTool: 'tool' }) : undefined,

  sample(folder, cwd, request) {
    const toolCalls = [{ id: 'e', name: 'write_file', args: { file_path: 'ledger.js' }, status: 'success' }];
    const payloadFor = sampleHookJson(folder, cwd, [
      { id: 'asked', type: 'user', content: request },
      { id: 'done', type: 'gemini', toolCalls },
    ]);
    return (hook) =>
      hook === 'SessionStart' ? { session_id: 'next', cwd, hook_event_name: 'BeforeAgent' } : payloadFor(hook);
  },
};

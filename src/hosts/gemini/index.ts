import * as z from 'zod/mini';
import { listOpenSessions } from '../../store/open-sessions.ts';
import { rootAround } from '../../store/project.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { isSameProcess } from '../../system/processes.ts';
import { callingProgram } from '../caller.ts';
import { someText } from '../content.ts';
import { formatHookEnvelope, parseHookJson, sampleHookJson } from '../hook-json.ts';
import type { Host } from '../host.ts';
import { timeOfLastRow } from '../last-row.ts';
import { geminiLogs } from './logs.ts';
import { AFTER_SUMMARY } from './person.ts';
import { geminiSetup } from './setup.ts';

const Named = lazySchema(() => z.object({ hook_event_name: someText }));

/** The model's commands and MCP servers are given no session id, so it is that of the client which runs them. */
function currentSession(): string | undefined {
  const client = process.env.GEMINI_CLI ? callingProgram() : undefined;
  const open = client ? listOpenSessions(rootAround(process.cwd())) : [];
  return open.find((entry) => entry.source === 'gemini' && !entry.ended && isSameProcess(entry.process, client))?.id;
}

export const gemini: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  logs: geminiLogs,
  setup: geminiSetup,
  formatReply: (_, reply) => formatHookEnvelope('BeforeAgent', reply),
  measure: (text) => text.length,
  longBriefing: 'in one',
  takesSummaryRequest: false,
  currentSession,
  hostProcess: callingProgram,
  // What its own SessionStart injects is lost after /clear, and can cost a resumed session its prompt.
  startsAtFirstPrompt: true,
  compactedAt: (log) => timeOfLastRow(log, `"type":"gemini","content":[{"text":"${AFTER_SUMMARY}"`),

  parseHook(payload, isNamed) {
    const input = isNamed ? parseHookJson(payload) : undefined;
    if (!input) return undefined;
    const event = Named.parse(payload).hook_event_name;
    return { ...input, occasion: event === 'BeforeAgent' ? 'prompt' : event === 'AfterTool' ? 'tool' : undefined };
  },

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

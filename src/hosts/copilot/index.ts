import { isAbsolute } from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../../errors.ts';
import { SessionId } from '../../journal/records.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { sleep } from '../../system/sleep.ts';
import { callingProgram } from '../caller.ts';
import { lenient, someText } from '../content.ts';
import { endReason, sampleHookJson } from '../hook-json.ts';
import type { HookInput, Host } from '../host.ts';
import { timeOfLastRow } from '../last-row.ts';
import { copilotLogs, logOf } from './logs.ts';
import { copilotSetup } from './setup.ts';

const Payload = lazySchema(() =>
  z.object({
    sessionId: lenient(SessionId),
    parentAgentId: someText,
    cwd: someText,
    timestamp: lenient(z.number()),
    transcriptPath: someText,
    source: someText,
    reason: someText,
    prompt: someText,
    toolName: someText,
    hook_event_name: someText,
    hookEventName: someText,
  }),
);

const LONGEST_WAIT = 1000;

/** It writes its rows about 100 ms after the last of them, which is the one that announces this hook. */
function awaitLog(log: string, calledAt: number): void {
  const deadline = performance.now() + LONGEST_WAIT;
  while (timeOfLastRow(log, '"type":"hook.start"') < calledAt && performance.now() < deadline) sleep(20);
}

/** Its payloads do not name their event, so that is told by their fields. */
function parseHook(value: object, isNamed: boolean): HookInput | undefined {
  if (!isNamed) return undefined;
  const { sessionId: id, parentAgentId, cwd, transcriptPath, source, reason, ...rest } = Payload.parse(value);
  // VS Code runs these hooks too, and is known by naming the event.
  if (parentAgentId || rest.hook_event_name || rest.hookEventName) return undefined;
  if (!id) throw new Failure('the hook input has no usable sessionId');
  const occasion = rest.toolName ? 'tool' : rest.prompt === undefined ? undefined : 'prompt';
  const log = transcriptPath && isAbsolute(transcriptPath) ? transcriptPath : logOf(id);
  return {
    id,
    log,
    cwd: cwd || process.cwd(),
    start: source && !occasion ? (source === 'resume' ? source : 'startup') : undefined,
    reason: endReason(reason),
    occasion,
    awaitLog: () => awaitLog(log, rest.timestamp ?? 0),
  };
}

export const copilot: Host = {
  name: 'copilot',
  title: 'Copilot CLI',
  oldestVersion: '1.0.89',
  logs: copilotLogs,
  setup: copilotSetup,
  parseHook,
  formatReply: (_, { context, notice }) =>
    [notice && { type: 'progress', message: notice }, context && { additionalContext: context }]
      .map((line) => (line ? `${JSON.stringify(line)}\n` : ''))
      .join(''),
  measure: (text) => text.length,
  // It cuts what a hook adds to a tool's result at about 10,200 characters, and files any output over 20,480 bytes.
  longBriefing: 'with a prompt',
  outputLimit: 20_000,
  takesSummaryRequest: false,
  logsLate: true,
  currentSession: () => process.env.COPILOT_AGENT_SESSION_ID,
  hostProcess: (known) => known ?? callingProgram(),
  compactedAt: (log) => timeOfLastRow(log, '"type":"session.compaction_complete","data":{"success":true'),

  sample(folder, cwd, request) {
    const payloadFor = sampleHookJson(folder, cwd, [
      { type: 'session.start', data: { sessionId: 'trial', context: { cwd } } },
      { type: 'user.message', data: { content: request } },
      { type: 'tool.execution_start', data: { toolCallId: 'e', toolName: 'create', arguments: { path: 'ledger.js' } } },
      { type: 'tool.execution_complete', data: { toolCallId: 'e', success: true } },
    ]);
    return (hook) => {
      const { session_id, transcript_path, source } = payloadFor(hook);
      return { sessionId: session_id, transcriptPath: transcript_path, source, cwd };
    };
  },
};

// Claude Code's hook protocol, which other hosts have copied.

import { writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import { SessionId } from '../journal/records.ts';
import { lenient, someText } from './content.ts';
import type { HookInput, HookName, HookReply } from './host.ts';
import { toJsonl } from './jsonl.ts';

const Payload = z.object({
  session_id: lenient(SessionId),
  agent_id: someText,
  agent_type: someText,
  hook_event_name: someText,
  cwd: someText,
  transcript_path: someText,
  source: lenient(z.enum(['startup', 'resume', 'fork', 'clear', 'compact'])),
  reason: someText,
  last_assistant_message: someText,
  context_window: lenient(z.object({ context_window_size: z.number() })),
});

/** A reason is stored and shown, so only a plain word is taken. */
export const endReason = (given: string | undefined): string => /^\w{1,40}$/.exec(given ?? '')?.[0] ?? 'other';

/**
 * Nothing comes back for a subagent's call, which carries its parent's session id. `occasions` names the host's events
 * that run SessionStart in case a briefing is owed.
 */
export function parseHookJson(
  value: object,
  occasions: Record<string, HookInput['occasion']> = {},
): HookInput | undefined {
  const payload = Payload.parse(value);
  const isSummariser = payload.hook_event_name === 'SubagentStop' && payload.agent_type === '';
  if (payload.agent_id && !isSummariser && payload.hook_event_name !== 'SubagentStart') return undefined;
  if (!payload.session_id) throw new Failure('the hook input has no usable session_id');
  return {
    id: payload.session_id,
    log: payload.transcript_path && isAbsolute(payload.transcript_path) ? payload.transcript_path : undefined,
    cwd: payload.cwd || process.cwd(),
    start: payload.source,
    occasion: occasions[payload.hook_event_name ?? ''],
    reason: endReason(payload.reason),
    reply: payload.last_assistant_message,
    summary: isSummariser ? payload.last_assistant_message : undefined,
    window: payload.context_window?.context_window_size,
  };
}

export function formatHookEnvelope(event: string, { context, notice }: HookReply): string {
  if (!context && !notice) return '';
  return JSON.stringify({
    systemMessage: notice,
    hookSpecificOutput: context ? { hookEventName: event, additionalContext: context } : undefined,
  });
}

/** PreCompact's text goes into the summary prompt as it is. Everything else is JSON. */
export const formatHookJson = (hook: HookName, reply: HookReply): string =>
  hook === 'PreCompact' && reply.context ? reply.context : formatHookEnvelope(hook, reply);

/** Writes a log of these rows. Returns the payloads of its session, and for SessionStart that of the next one. */
export function sampleHookJson(
  folder: string,
  cwd: string,
  rows: object[],
): (hook: HookName) => z.infer<typeof Payload> {
  const log = join(folder, 'trial.jsonl');
  writeFileSync(log, toJsonl(rows));
  return (hook) =>
    hook === 'SessionStart'
      ? { session_id: 'next', cwd, hook_event_name: hook, source: 'startup' }
      : { session_id: 'trial', cwd, hook_event_name: hook, transcript_path: log };
}

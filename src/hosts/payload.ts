import { basename, dirname, isAbsolute } from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import { SessionId } from '../session/records.ts';
import { fit, parseJson } from '../system/json.ts';
import { claudeCode, logFolderName } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { lenient, someText } from './content.ts';
import type { Host } from './host.ts';

export type HookName = 'SessionStart' | 'PreCompact' | 'Stop' | 'SessionEnd';

/** A hook's input, in no host's terms. */
export interface HookCall {
  host: Host;
  id: string;
  log?: string;
  cwd: string;
  /** Why a session starts. Only SessionStart has it. */
  start?: 'startup' | 'resume' | 'fork' | 'clear' | 'compact';
  reason: string;
  reply?: string;
  window?: number;
}

export interface HookReply {
  /** For the model. */
  context?: string;
  /** For the person. */
  notice?: string;
}

// Cursor, VS Code and Gemini CLI run Claude Code's hooks too, with logs that we cannot read.
const Bystander = z.object({
  agent_id: someText,
  cursor_version: someText,
  conversation_id: someText,
  timestamp: someText,
  hookEventName: someText,
});
const Payload = z.object({
  session_id: SessionId,
  cwd: someText,
  transcript_path: someText,
  source: lenient(z.enum(['startup', 'resume', 'fork', 'clear', 'compact'])),
  reason: someText,
  last_assistant_message: someText,
  context_window: lenient(z.object({ context_window_size: z.number() })),
});

/** Whether the host files a log under this folder, or under one inside it. */
export const isFiledUnder = (log: string, folder: string): boolean =>
  basename(dirname(log)).startsWith(logFolderName(folder));

/** Reads a hook's stdin. Nothing comes back for a subagent or for a client that is not one of our hosts. */
export function parseHookCall(input: string, fromCodex: boolean): HookCall | undefined {
  const value = parseJson(input);
  const bystander = fit(Bystander, value);
  if (!bystander) throw new Failure(input.trim() ? 'the hook input is not a JSON object' : 'the hook input was empty');
  if (Object.values(bystander).some(Boolean)) return undefined;
  const payload = fit(Payload, value);
  if (!payload) throw new Failure('the hook input has no usable session_id');
  const log = payload.transcript_path && isAbsolute(payload.transcript_path) ? payload.transcript_path : undefined;
  const cwd = payload.cwd || process.cwd();
  return {
    host: fromCodex || basename(log ?? '').startsWith('rollout-') ? codex : claudeCode,
    id: payload.session_id,
    log,
    cwd,
    start: payload.source,
    reason: /^\w{1,40}$/.exec(payload.reason ?? '')?.[0] ?? 'other',
    reply: payload.last_assistant_message,
    window: payload.context_window?.context_window_size,
  };
}

/** What a hook prints. Both hosts take the same JSON; PreCompact's text goes into the summary prompt as it is. */
export function formatHookReply(hook: HookName, { context, notice }: HookReply): string {
  if (hook === 'PreCompact' && context) return context;
  if (!context && !notice) return '';
  return JSON.stringify({
    systemMessage: notice,
    hookSpecificOutput: context ? { hookEventName: hook, additionalContext: context } : undefined,
  });
}

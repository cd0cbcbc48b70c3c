import * as z from 'zod/mini';
import type { SessionEvent } from '../../session/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { parseTime } from '../../text/time.ts';
import { shortHash } from '../../text/words.ts';
import { Content, flag, invokesOwnSkill, lenient, someText, textOf } from '../content.ts';
import type { Carry, RowResult } from '../rows.ts';
import { modeEvents, remember, take } from '../rows.ts';
import { Argv, callEvents, commandOf, failedPatch, outputEvents } from './tools.ts';

const IGNORED_HEAD =
  /^[^[]*?"type":"(?:token_count|token_usage_record|turn_context|world_state|reasoning|agent_reasoning|message)"/;

const Changes = lazySchema(() => z.record(z.string(), z.object({ unified_diff: someText, move_path: someText })));
const Item = lazySchema(() =>
  z.object({
    type: z.string(),
    id: someText,
    text: someText,
    content: lenient(Content),
    changes: lenient(Changes),
    status: someText,
    command: lenient(Argv),
    cwd: someText,
    exit_code: lenient(z.number()),
    aggregated_output: someText,
    stderr: someText,
  }),
);
const Row = lazySchema(() =>
  z.object({
    type: z.enum(['session_meta', 'event_msg', 'response_item', 'compacted', 'turn_context']),
    timestamp: someText,
    payload: z.object({
      type: someText,
      message: someText,
      item: lenient(Item),
      call_id: someText,
      name: someText,
      arguments: someText,
      input: someText,
      output: lenient(Content),
      changes: lenient(Changes),
      success: flag,
      stderr: someText,
      collaboration_mode_kind: someText,
      error: lenient(z.object({ message: z.string() })),
      git: lenient(z.object({ branch: someText })),
    }),
  }),
);

const editEvents = (changes: z.infer<typeof Changes> | undefined, at: number): SessionEvent[] =>
  Object.entries(changes ?? {}).map(([path, { unified_diff, move_path }]) => ({
    type: 'edit',
    at,
    path: move_path ?? path,
    line: Number(/^@@ \S+ \+(\d+)/m.exec(unified_diff ?? '')?.[1]) || undefined,
  }));

/** A prompt or a reply. A log may give one in both its dialects, one after the other. */
function speechEvents(type: string, raw: string, at: number, carry: Carry): SessionEvent[] {
  const dialect = type.includes('_') ? 'event' : 'item';
  const previous = take(carry, 'said');
  if (previous?.startsWith(shortHash(raw)) && !previous.endsWith(dialect)) return [];
  remember(carry, 'said', `${shortHash(raw)} ${dialect}`);
  if (/^agent/i.test(type)) return raw.trim() ? [{ type: 'reply', at, text: raw }] : [];
  // The editor extension puts the open files before the request.
  const text = raw.split('## My request for Codex:').at(-1)?.trim();
  const isTyped =
    text &&
    !invokesOwnSkill(text) &&
    !/^<(?:hook_prompt|environment_context|turn_aborted|subagent_|user_shell)/.test(text);
  return isTyped ? [{ type: 'person', at, via: 'prompt', text }] : [];
}

function itemEvents(item: z.infer<typeof Item>, at: number, carry: Carry): SessionEvent[] {
  const id = item.id ?? '';
  switch (item.type) {
    case 'UserMessage':
    case 'AgentMessage':
      return speechEvents(item.type, textOf(item.content), at, carry);
    case 'FileChange':
      take(carry, id);
      if (item.status === 'failed') return failedPatch(id, Object.keys(item.changes ?? {})[0], item.stderr, at);
      return (item.status ?? 'completed') === 'completed' ? editEvents(item.changes, at) : [];
    case 'CommandExecution': {
      const outcome =
        item.exit_code === undefined || item.status === 'declined' ? 'unknown' : item.exit_code ? 'failed' : 'ok';
      const result: SessionEvent = { type: 'result', at, id, outcome, output: item.aggregated_output };
      if (take(carry, id)) return [result];
      return [
        {
          type: 'call',
          at,
          id,
          tool: 'command',
          text: commandOf(item.command),
          cwd: item.cwd?.replace(/^file:\/\//, ''),
        },
        result,
      ];
    }
    default:
      return [];
  }
}

export function readRow(line: Buffer, carry: Carry): RowResult {
  if (IGNORED_HEAD.test(line.toString('latin1', 0, 130))) return 'ignored';
  const row = tryParse(Row, parseJson(line));
  if (!row) return 'unknown';
  const { payload } = row;
  const at = parseTime(row.timestamp);
  const id = payload.call_id ?? '';
  if (row.type === 'session_meta') return payload.git?.branch ? [{ type: 'branch', at, name: payload.git.branch }] : [];
  if (row.type === 'compacted') return [{ type: 'summary', at, text: payload.message ?? '' }];
  switch (payload.type) {
    case 'user_message':
    case 'agent_message':
      return speechEvents(payload.type, payload.message ?? '', at, carry);
    case 'item_completed':
      return payload.item ? itemEvents(payload.item, at, carry) : 'unknown';
    case 'function_call':
    case 'custom_tool_call':
      return callEvents(id, payload.name ?? '', payload.arguments ?? payload.input ?? '', at, carry);
    case 'function_call_output':
    case 'custom_tool_call_output':
      return outputEvents(id, textOf(payload.output), at, carry);
    case 'patch_apply_end':
      take(carry, id);
      return payload.success
        ? editEvents(payload.changes, at)
        : failedPatch(id, Object.keys(payload.changes ?? {})[0], payload.stderr, at);
    case 'task_started': {
      const events = modeEvents(payload.collaboration_mode_kind === 'plan', at, carry);
      return events.length ? events : 'ignored';
    }
    case 'error':
    case 'task_complete': {
      const text = payload.error?.message ?? payload.message;
      return [{ type: 'halt', at, reason: text ? 'error' : 'done', text }];
    }
    case 'turn_aborted':
      return [{ type: 'halt', at, reason: 'interrupt' }];
    default:
      return 'ignored';
  }
}

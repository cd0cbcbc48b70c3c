import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { parseTime } from '../../text/time.ts';
import { shortHash } from '../../text/words.ts';
import { Content, flag, lenient, someText, textOf } from '../content.ts';
import type { LookBack } from '../look-back.ts';
import type { Carry, RowResult } from '../rows.ts';
import { modeEvents, remember, take } from '../rows.ts';
import { isSubagent, metaOf } from './header.ts';
import { pathOf } from './paths.ts';
import { goalEvents, noteProposal, personEvents, proposalEvents } from './person.ts';
import { Answered, answerEvents, questionOutputEvents } from './questions.ts';
import { asSubagent, noteSubagentHeader, noteSubagentTurn } from './subagents.ts';
import { Argv, callEvents, commandOf, failedPatch, outputEvents } from './tools.ts';
import { rewindEvents } from './turns.ts';

const IGNORED_HEAD =
  /^[^[]*?"type":"(?:token_count|token_usage_record|turn_context|world_state|reasoning|agent_reasoning|message)"/;

/** Carried for a whole session, so calls that never get a result must not push them out. */
const LASTING = ['subagent', 'goal', 'turns'];

const Changes = lazySchema(() => z.record(z.string(), z.object({ unified_diff: someText, move_path: someText })));
const Item = lazySchema(() =>
  z.object({
    type: z.string(),
    id: someText,
    text: someText,
    content: lenient(Content),
    changes: lenient(Changes),
    status: someText,
    source: someText,
    command: lenient(Argv),
    cwd: someText,
    exit_code: lenient(z.number()),
    aggregated_output: someText,
    stderr: someText,
  }),
);
const Row = lazySchema(() =>
  z.object({
    type: z.enum(['session_meta', 'event_msg', 'response_item', 'compacted', 'turn_context', 'retained_context']),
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
      turn_id: someText,
      num_turns: lenient(z.int().check(z.positive())),
      last_agent_message: someText,
      goal: lenient(z.object({ objective: z.string(), status: someText })),
      questions: lenient(Answered),
      git: lenient(z.object({ branch: someText })),
    }),
  }),
);

const editEvents = (changes: z.infer<typeof Changes> | undefined, at: number): SessionEvent[] =>
  Object.entries(changes ?? {}).map(([path, { unified_diff, move_path }]) => ({
    type: 'edit',
    at,
    path: pathOf(move_path ?? path),
    line: Number(/^@@ \S+ \+(\d+)/m.exec(unified_diff ?? '')?.[1]) || undefined,
  }));

/** A prompt or a reply. A log may give one in both its dialects, one after the other. */
function speechEvents(type: string, raw: string, at: number, carry: Carry, lookBack: LookBack): SessionEvent[] {
  const dialect = type.includes('_') ? 'event' : 'item';
  const previous = take(carry, 'said');
  if (previous?.startsWith(shortHash(raw)) && !previous.endsWith(dialect)) return [];
  remember(carry, 'said', `${shortHash(raw)} ${dialect}`);
  if (/^agent/i.test(type)) return raw.trim() ? [{ type: 'reply', at, text: raw }] : [];
  return personEvents(raw, at, carry, lookBack);
}

function itemEvents(item: z.infer<typeof Item>, at: number, carry: Carry, lookBack: LookBack): SessionEvent[] {
  const id = item.id ?? '';
  switch (item.type) {
    case 'UserMessage':
    case 'AgentMessage':
      return speechEvents(item.type, textOf(item.content), at, carry, lookBack);
    case 'Plan':
      noteProposal(id, carry);
      return [];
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
          cwd: item.cwd && pathOf(item.cwd),
          by: item.source === 'user_shell' ? 'person' : undefined,
        },
        result,
      ];
    }
    default:
      return [];
  }
}

function rowEvents(row: z.infer<typeof Row>, carry: Carry, lookBack: LookBack): RowResult {
  const { payload } = row;
  const at = parseTime(row.timestamp);
  const id = payload.call_id ?? '';
  if (row.type === 'session_meta') return payload.git?.branch ? [{ type: 'branch', at, name: payload.git.branch }] : [];
  if (row.type === 'compacted') return [{ type: 'summary', at, text: payload.message ?? '' }];
  if (row.type === 'retained_context') return payload.questions ? answerEvents(id, payload.questions, at) : 'ignored';
  switch (payload.type) {
    case 'user_message':
    case 'agent_message':
      return speechEvents(payload.type, payload.message ?? '', at, carry, lookBack);
    case 'item_completed':
      return payload.item ? itemEvents(payload.item, at, carry, lookBack) : 'unknown';
    case 'function_call':
    case 'custom_tool_call':
      return callEvents(id, payload.name ?? '', payload.arguments ?? payload.input ?? '', at, carry);
    case 'function_call_output':
    case 'custom_tool_call_output':
      if (carry.get(id) === 'question' && take(carry, id))
        return questionOutputEvents(id, textOf(payload.output), at, lookBack);
      return outputEvents(id, textOf(payload.output), at, carry);
    case 'patch_apply_end':
      take(carry, id);
      return payload.success
        ? editEvents(payload.changes, at)
        : failedPatch(id, Object.keys(payload.changes ?? {})[0], payload.stderr, at);
    case 'thread_goal_updated':
      return payload.goal ? goalEvents(payload.goal.objective, payload.goal.status, at, carry) : 'unknown';
    case 'thread_rolled_back':
      return rewindEvents(payload.num_turns ?? 0, 'messages', at, carry);
    case 'task_started': {
      noteSubagentTurn(payload.turn_id ?? '', carry);
      const events = modeEvents(payload.collaboration_mode_kind === 'plan', at, carry);
      return events.length ? events : 'ignored';
    }
    case 'error':
    case 'task_complete': {
      carry.delete('goal-by-model');
      const report = carry.has('subagent') && payload.last_agent_message;
      if (report) return [{ type: 'report', at, id: payload.turn_id ?? '', text: report }];
      const text = payload.error?.message ?? payload.message;
      return [...proposalEvents(at, carry, lookBack), { type: 'halt', at, reason: text ? 'error' : 'done', text }];
    }
    case 'turn_aborted':
      return [...proposalEvents(at, carry, lookBack), { type: 'halt', at, reason: 'interrupt' }];
    default:
      return 'ignored';
  }
}

export function readRow(line: Buffer, carry: Carry, lookBack: LookBack): RowResult {
  if (IGNORED_HEAD.test(line.toString('latin1', 0, 130))) return 'ignored';
  const value = parseJson(line);
  const row = tryParse(Row, value);
  if (!row) return 'unknown';
  const meta = row.type === 'session_meta' ? metaOf(value) : undefined;
  if (meta && (isSubagent(meta) || carry.has('subagent'))) noteSubagentHeader(meta.id, carry);
  for (const key of LASTING) {
    const kept = carry.get(key);
    if (kept) remember(carry, key, kept);
  }
  const events = rowEvents(row, carry, lookBack);
  if (!carry.has('subagent') || !Array.isArray(events)) return events;
  return carry.has('copied') ? [] : events.flatMap(asSubagent);
}

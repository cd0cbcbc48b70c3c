import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { parseTime } from '../../text/time.ts';
import { flag, lenient, someText, textOf } from '../content.ts';
import type { Surroundings, Usage } from '../jsonl.ts';
import { type LookBack, timeOfRow } from '../look-back.ts';
import { notingPrompts, rewindSince } from '../rewinds.ts';
import type { Carry, RowResult } from '../rows.ts';
import { remember } from '../rows.ts';
import { commandEvents, isCommandBody, personEvents, replyEvents } from '../speech.ts';
import { callEvents, ownCommandEvents, resultEvents } from '../tool-calls.ts';

/** A skill's whole text, and each file that was named with `@`, are put in front of what was typed. */
const PUT_IN_FRONT = /^(?:<skill name="[\s\S]*<\/skill>|<file name="[\s\S]*<\/file>\n)/;

const Message = lazySchema(() =>
  z.object({
    role: z.string(),
    content: lenient(
      z.union([
        z.string(),
        z.array(z.object({ text: someText, id: someText, name: someText, arguments: z.optional(z.unknown()) })),
      ]),
    ),
    stopReason: someText,
    errorMessage: someText,
    toolCallId: someText,
    isError: flag,
    command: someText,
    output: someText,
    exitCode: lenient(z.number()),
    usage: lenient(z.object({ totalTokens: z.number() })),
  }),
);
const Row = lazySchema(() =>
  z.object({
    type: z.string(),
    timestamp: someText,
    id: someText,
    parentId: z.nullish(z.string()),
    cwd: someText,
    summary: someText,
    customType: someText,
    data: lenient(z.object({ typed: z.string() })),
    message: lenient(Message),
  }),
);

function agentEvents(message: z.infer<typeof Message>, at: number, carry: Carry): SessionEvent[] {
  const { content, stopReason, errorMessage } = message;
  const events = replyEvents(textOf(content), at, stopReason === 'stop');
  if (stopReason === 'aborted') return [...events, { type: 'halt', at, reason: 'interrupt' }];
  if (stopReason === 'error') return [...events, { type: 'halt', at, reason: 'error', text: errorMessage }];
  for (const { id, name, arguments: input } of Array.isArray(content) ? content : [])
    if (id && name) events.push(...callEvents({ id, name, input, cwd: carry.get('cwd') }, at, carry));
  return events;
}

function rowEvents(row: z.infer<typeof Row>, at: number, carry: Carry): RowResult {
  const { type, message } = row;
  if (type === 'session' && row.cwd) remember(carry, 'cwd', row.cwd);
  if (type === 'compaction') return [{ type: 'summary', at, text: row.summary ?? '' }];
  if (row.customType === 'session-continuity' && row.data) return commandEvents(row.data.typed, at, carry);
  if (type !== 'message') return 'ignored';
  if (!message) return 'unknown';
  if (message.role === 'assistant') return agentEvents(message, at, carry);
  if (message.role === 'bashExecution' && message.command)
    return ownCommandEvents({ ...message, command: message.command, cwd: carry.get('cwd') }, at);
  const text = textOf(message.content);
  if (message.role === 'user') return isCommandBody(carry) ? [] : personEvents(text.replace(PUT_IN_FRONT, ''), at);
  if (message.role !== 'toolResult') return 'ignored';
  const exit = /Command exited with code (\d+)$/.exec(text.slice(-40));
  const exitCode = message.isError ? (exit ? Number(exit[1]) : undefined) : 0;
  const output = exit ? text.slice(0, -exit[0].length) : text;
  return resultEvents({ id: message.toolCallId ?? '', isDone: !message.isError, exitCode, output }, at, carry);
}

/** Rows form a tree. One that does not follow the last has gone back, to its parent or to the start. */
function jumpEvents(
  { id, parentId }: z.infer<typeof Row>,
  at: number,
  carry: Carry,
  lookBack: LookBack,
): SessionEvent[] {
  if (!id || parentId === undefined) return [];
  const last = carry.get('leaf');
  remember(carry, 'leaf', id);
  if (!last || last === parentId) return [];
  return rewindSince(parentId ? timeOfRow(lookBack, 'id', parentId) : 0, at, carry);
}

export function readRow(line: Buffer, carry: Carry, { lookBack }: Surroundings): RowResult {
  const row = tryParse(Row, parseJson(line));
  if (!row) return 'unknown';
  const at = parseTime(row.timestamp);
  const jump = jumpEvents(row, at, carry, lookBack);
  const events = rowEvents(row, at, carry);
  if (Array.isArray(events)) return [...jump, ...notingPrompts(events, carry)];
  return jump.length ? jump : events;
}

export function readUsage(value: unknown): Usage | undefined {
  const { type, message } = tryParse(Row, value) ?? {};
  if (type === 'compaction') return { compacted: true };
  if (message?.role === 'toolResult') return { outputSize: textOf(message.content).length };
  return message?.usage?.totalTokens ? { tokens: message.usage.totalTokens } : undefined;
}

import * as z from 'zod/mini';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { parseTime } from '../../text/time.ts';
import { flag, lenient, someText, textOf } from '../content.ts';
import type { Usage } from '../jsonl.ts';
import type { Carry, RowResult } from '../rows.ts';
import { promptEvents, replyEvents } from '../speech.ts';
import { callEvents, resultEvents } from '../tool-calls.ts';

const Message = lazySchema(() =>
  z.object({
    parts: z.array(
      z.object({
        text: someText,
        thought: flag,
        functionCall: lenient(z.object({ id: z.string(), name: z.string(), args: z.unknown() })),
        functionResponse: lenient(z.object({ response: z.object({ output: someText, error: someText }) })),
      }),
    ),
  }),
);
const Row = lazySchema(() =>
  z.object({
    type: z.enum(['user', 'assistant', 'tool_result', 'system']),
    subtype: someText,
    provenance: someText,
    timestamp: someText,
    parentUuid: someText,
    cwd: someText,
    message: lenient(Message),
    usageMetadata: lenient(z.object({ totalTokenCount: z.number() })),
    contextWindowSize: lenient(z.number()),
    toolCallResult: lenient(
      z.object({
        callId: z.string(),
        status: someText,
        resultDisplay: lenient(z.object({ exitCode: lenient(z.number()), output: someText })),
      }),
    ),
    systemPayload: lenient(z.object({ compressedHistory: z.array(Message) })),
  }),
);

function responseOf({ message }: z.infer<typeof Row>): string | undefined {
  const response = message?.parts[0]?.functionResponse?.response;
  return response?.error ?? response?.output;
}

export function readRow(line: Buffer, carry: Carry): RowResult {
  const row = tryParse(Row, parseJson(line));
  if (!row) return 'unknown';
  const at = parseTime(row.timestamp);
  if (row.subtype === 'chat_compression') {
    // Our request reaches the summariser with its angle brackets escaped, and a model may copy them so.
    const summary = textOf(row.systemPayload?.compressedHistory[0]?.parts);
    return [{ type: 'summary', at, text: summary.replace(/&lt;(\/?continuity)&gt;/g, '<$1>') }];
  }
  if (row.type === 'system') return 'ignored';
  if (!row.message) return 'unknown';
  const parts = row.message.parts.filter(({ thought }) => !thought);
  if (row.type === 'user') {
    // Hooks' context and the client's reminders are parts of their own.
    const typed = parts.filter(({ text }) => !/^\s*<(?:qwen:|system-reminder>)/.test(text ?? ''));
    return (row.provenance ?? 'real_user') === 'real_user' ? promptEvents(textOf(typed), at, row.parentUuid) : [];
  }
  if (row.type === 'assistant') {
    const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
    return [
      ...replyEvents(textOf(parts), at, !calls.length),
      ...calls.flatMap(({ id, name, args }) => callEvents({ id, name, input: args, cwd: row.cwd }, at, carry)),
    ];
  }
  if (!row.toolCallResult) return 'unknown';
  const { callId: id, status, resultDisplay: shown } = row.toolCallResult;
  const output = shown?.output ?? responseOf(row);
  return resultEvents({ id, isDone: status === 'success', exitCode: shown?.exitCode, output }, at, carry);
}

export function readUsage(value: unknown): Usage | undefined {
  const row = tryParse(Row, value);
  if (row?.subtype === 'chat_compression') return { compacted: true };
  if (row?.type === 'tool_result') return { outputSize: responseOf(row)?.length };
  return row?.usageMetadata && { tokens: row.usageMetadata.totalTokenCount, window: row.contextWindowSize };
}

import { parseJson, tryParse } from '../../system/json.ts';
import { parseTime } from '../../text/time.ts';
import { textOf } from '../content.ts';
import type { Usage } from '../jsonl.ts';
import type { Carry, RowResult } from '../rows.ts';
import { commandEvents, replyEvents } from '../speech.ts';
import { callEvents, resultEvents } from '../tool-calls.ts';
import { userEvents } from './person.ts';
import { Row } from './rows.ts';

function responseOf({ message }: Row): string | undefined {
  const response = message?.parts[0]?.functionResponse?.response;
  return response?.error ?? response?.output;
}

export function readRow(line: Buffer, carry: Carry): RowResult {
  const row = tryParse(Row, parseJson(line));
  if (!row) return 'unknown';
  const at = parseTime(row.timestamp);
  if (row.subtype === 'chat_compression') {
    // Our request reaches the summariser with its angle brackets escaped, and a model may copy them so.
    const summary = textOf(row.systemPayload?.compressedHistory?.[0]?.parts);
    return [{ type: 'summary', at, text: summary.replace(/&lt;(\/?continuity)&gt;/g, '<$1>') }];
  }
  if (row.systemPayload?.sentToModel)
    return commandEvents(row.systemPayload.rawCommand ?? '', at, carry, { parent: row.parentUuid });
  if (row.type === 'system') return 'ignored';
  if (!row.message) return 'unknown';
  const parts = row.message.parts.filter(({ thought }) => !thought);
  if (row.type === 'user') return userEvents(row, at, carry);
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

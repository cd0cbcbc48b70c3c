import { parseJson, tryParse } from '../../system/json.ts';
import { parseTime } from '../../text/time.ts';
import { textOf } from '../content.ts';
import { readShellReport } from '../gemini/shell-report.ts';
import type { Surroundings, Usage } from '../jsonl.ts';
import { type LookBack, timeOfRow } from '../look-back.ts';
import { notingPrompts, rewindSince } from '../rewinds.ts';
import type { Carry, RowResult } from '../rows.ts';
import { answerEvents, commandEvents, replyEvents } from '../speech.ts';
import { callEvents, resultEvents } from '../tool-calls.ts';
import { userEvents } from './person.ts';
import { Row } from './rows.ts';

function responseOf({ message }: Row): string | undefined {
  const response = message?.parts[0]?.functionResponse?.response;
  return response?.error ?? response?.output;
}

function systemEvents(
  { subtype, systemPayload = {}, parentUuid }: Row,
  at: number,
  carry: Carry,
  lookBack: LookBack,
): RowResult {
  const { compressedHistory, sentToModel, rawCommand = '', uiEvent } = systemPayload;
  if (subtype === 'chat_compression') {
    // Our request reaches the summariser with its angle brackets escaped, and a model may copy them so.
    const summary = textOf(compressedHistory?.[0]?.parts);
    return [{ type: 'summary', at, text: summary.replace(/&lt;(\/?continuity)&gt;/g, '<$1>') }];
  }
  if (subtype === 'rewind') return rewindSince(parentUuid ? timeOfRow(lookBack, 'uuid', parentUuid) : 0, at, carry);
  if (sentToModel) return notingPrompts(commandEvents(rawCommand, at, carry), carry);
  // Only the requests of the person's own turns have ids of this form.
  const hasFailed =
    uiEvent?.['event.name'] === 'qwen-code.api_error' && /^[\w-]+#{8}\d+$/.test(uiEvent.prompt_id ?? '');
  return hasFailed ? [{ type: 'halt', at, reason: 'error', text: uiEvent.error_message }] : 'ignored';
}

function toolEvents(row: Row, at: number, carry: Carry): RowResult {
  if (!row.toolCallResult) return 'unknown';
  const { callId: id, status, resultDisplay: shown = {} } = row.toolCallResult;
  const isDone = status === 'success';
  if (shown.answers) return shown.answers.flatMap(({ question, answer }) => answerEvents(question, answer, at));
  if (shown.plan) return isDone && !shown.rejected ? [{ type: 'plan', at, text: shown.plan }] : [];
  // Older versions have a command's exit code only in their report to the model.
  const reported = readShellReport(responseOf(row) ?? '', isDone);
  const output =
    shown.type === 'task_execution'
      ? shown.status === 'completed'
        ? shown.result
        : ''
      : (shown.output ?? reported.output);
  const ended = resultEvents({ id, isDone, exitCode: shown.exitCode ?? reported.exitCode, output }, at, carry);
  return status === 'cancelled' ? [...ended, { type: 'halt', at, reason: 'interrupt' }] : ended;
}

export function readRow(line: Buffer, carry: Carry, { lookBack }: Surroundings): RowResult {
  const row = tryParse(Row, parseJson(line));
  if (!row) return 'unknown';
  const at = parseTime(row.timestamp);
  if (row.type === 'system') return systemEvents(row, at, carry, lookBack);
  if (row.type === 'tool_result') return toolEvents(row, at, carry);
  if (!row.message) return 'unknown';
  if (row.type === 'user') return notingPrompts(userEvents(row, at, carry), carry);
  const parts = row.message.parts.filter(({ thought }) => !thought);
  const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
  return [
    ...replyEvents(textOf(parts), at, !calls.length),
    ...calls.flatMap(({ id, name, args }) => callEvents({ id, name, input: args, cwd: row.cwd }, at, carry)),
  ];
}

export function readUsage(value: unknown): Usage | undefined {
  const row = tryParse(Row, value);
  if (row?.subtype === 'chat_compression') return { compacted: true };
  if (row?.type === 'tool_result') return { outputSize: responseOf(row)?.length };
  return row?.usageMetadata && { tokens: row.usageMetadata.totalTokenCount, window: row.contextWindowSize };
}

import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { parseTime } from '../../text/time.ts';
import { shortHash } from '../../text/words.ts';
import { textOf } from '../content.ts';
import type { Surroundings, Usage } from '../jsonl.ts';
import type { Carry, RowResult } from '../rows.ts';
import { remember, take } from '../rows.ts';
import { replyEvents } from '../speech.ts';
import { callEvents, resultEvents } from '../tool-calls.ts';
import { AFTER_SUMMARY, isSummary, userEvents } from './person.ts';
import { type Call, Message } from './rows.ts';

/** A message is written again whenever it changes. With these ids, each of its events counts once. */
const once = (key: string, events: SessionEvent[]): SessionEvent[] =>
  events.map((event, i) => ({ ...event, row: shortHash(`${i} ${key}`, 6) + key.slice(-5) }));

function toolEvents({ id, name, args, status, result, resultDisplay }: Call, at: number): SessionEvent[] {
  // Each version of the message has the call beside its result, so nothing is carried between rows.
  const carry: Carry = new Map();
  const call = once(`call ${id}`, callEvents({ id, name, input: args }, at, carry));
  const isEdit = call.some((event) => event.type === 'call' && event.tool === 'edit');
  if (status !== 'success' && status !== 'error' && status !== 'cancelled') return isEdit ? [] : call;
  // The path in an edit's arguments may be relative to a folder that the log does not name.
  if (isEdit && status === 'success' && resultDisplay)
    return once(`call ${id}`, [{ type: 'edit', at, path: resultDisplay.filePath }]);
  const response = result?.[0]?.functionResponse?.response;
  const [text = ''] = (response?.error ?? response?.output ?? '').split('<hook_context>', 1);
  const code = [...text.matchAll(/^Exit Code: (\d+)$/gm)].at(-1)?.[1];
  const hasEnded = status === 'success' && !/^(?:Command (?:moved to|is running in) background|Signal: )/m.test(text);
  const exitCode = code ? Number(code) : hasEnded ? 0 : undefined;
  const output = text.replace(/^(?:<\/?untrusted_context>|Output: |(?:Exit Code|Process Group PGID): .*)/gm, '').trim();
  const ended = resultEvents({ id, isDone: status === 'success', exitCode, output }, at, carry);
  return [...call, ...once(`result ${id}`, ended)];
}

export function readRow(line: Buffer, carry: Carry, { next }: Surroundings): RowResult {
  if (/^\{"(?:\$|sessionId")/.test(line.toString('latin1', 0, 12))) {
    take(carry, 'repeating');
    return 'ignored';
  }
  const message = tryParse(Message, parseJson(line));
  if (!message) return 'unknown';
  // After its summary a compaction repeats the messages that it keeps, under new ids.
  if (carry.has('repeating')) return [];
  const { id, type, toolCalls = [] } = message;
  const at = parseTime(message.timestamp);
  const text = textOf(message.content);
  if (type === 'gemini')
    return [...once(id, replyEvents(text, at, false)), ...toolCalls.flatMap((call) => toolEvents(call, at))];
  if (type !== 'user') return 'ignored';
  if (isSummary(text, next)) {
    remember(carry, 'repeating', 'yes');
    return once(id, [{ type: 'summary', at, text }]);
  }
  return once(id, userEvents(message, at, carry));
}

export function readUsage(value: unknown): Usage | undefined {
  const message = tryParse(Message, value);
  if (textOf(message?.content) === AFTER_SUMMARY) return { compacted: true };
  return message?.tokens && { tokens: message.tokens.input };
}

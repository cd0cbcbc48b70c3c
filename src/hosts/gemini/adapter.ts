import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { parseTime } from '../../text/time.ts';
import { textOf } from '../content.ts';
import type { Surroundings, Usage } from '../jsonl.ts';
import { timeOfRow } from '../look-back.ts';
import { notingPrompts, promptsSince, rewindSince } from '../rewinds.ts';
import type { Carry, RowResult } from '../rows.ts';
import { remember, take } from '../rows.ts';
import { replyEvents } from '../speech.ts';
import { AFTER_SUMMARY, isSummary, userEvents } from './person.ts';
import { Message, once } from './rows.ts';
import { toolEvents } from './tools.ts';

const Rewind = lazySchema(() => z.object({ $rewindTo: z.string() }));

/** Gemini CLI itself takes back a turn that fails or is cancelled. That one was said, and its edits were made. */
function rewindEvents(since: number | undefined, carry: Carry): SessionEvent[] {
  const isRollback = carry.has('unfinished') && promptsSince(since, carry) <= 1;
  // The row has no time of its own.
  return isRollback ? [] : rewindSince(since, 0, carry);
}

export function readRow(line: Buffer, carry: Carry, { next, lookBack }: Surroundings): RowResult {
  const head = line.toString('latin1', 0, 12);
  if (/^\{"(?:\$|sessionId")/.test(head)) {
    take(carry, 'repeating');
    const first = head.includes('$rewindTo') ? tryParse(Rewind, parseJson(line))?.$rewindTo : undefined;
    return first ? rewindEvents(timeOfRow(lookBack, 'id', first), carry) : 'ignored';
  }
  const message = tryParse(Message, parseJson(line));
  if (!message) return 'unknown';
  // After its summary a compaction repeats the messages that it keeps, under new ids.
  if (carry.has('repeating')) return [];
  const { id, type, content, toolCalls = [] } = message;
  const at = parseTime(message.timestamp);
  const text = textOf(content);
  switch (type) {
    case 'gemini': {
      if (text && !toolCalls.length) take(carry, 'unfinished');
      else remember(carry, 'unfinished', 'yes');
      const reply = text.startsWith('[The previous response was interrupted') ? [] : replyEvents(text, at, false);
      return [...once(id, reply), ...toolCalls.flatMap((call) => toolEvents(call, at, carry, lookBack))];
    }
    case 'user': {
      if (isSummary(text, next)) {
        remember(carry, 'repeating', 'yes');
        return once(id, [{ type: 'summary', at, text }]);
      }
      const events = userEvents(message, at, carry);
      if (events.some((event) => event.type === 'person')) remember(carry, 'unfinished', 'yes');
      return notingPrompts(once(id, events), carry);
    }
    case 'error':
      // A slash command's errors are logged in the same way.
      return text.startsWith('[API Error') ? once(id, [{ type: 'halt', at, reason: 'error', text }]) : 'ignored';
    case 'info':
    case 'warning':
      return text === 'Request cancelled.' ? once(id, [{ type: 'halt', at, reason: 'interrupt' }]) : 'ignored';
    default:
      return 'unknown';
  }
}

export function readUsage(value: unknown): Usage | undefined {
  const message = tryParse(Message, value);
  if (textOf(message?.content) === AFTER_SUMMARY) return { compacted: true };
  return message?.tokens && { tokens: message.tokens.input };
}

import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { parseTime } from '../../text/time.ts';
import type { Surroundings, Usage } from '../jsonl.ts';
import { notingPrompts, rewindSince } from '../rewinds.ts';
import type { Carry, RowResult } from '../rows.ts';
import { remember } from '../rows.ts';
import { personEvents, replyEvents } from '../speech.ts';
import { type Data, Row } from './rows.ts';
import { completionEvents, responseEvents, shellEndEvents, startEvents } from './tools.ts';

const IGNORED_HEAD = /^\{"type":"(?:hook\.|system\.message|assistant\.turn_|session\.usage_record)/;

function userEvents(data: Data, at: number, carry: Carry): SessionEvent[] {
  const { content = '', source = 'user', isAutopilotContinuation, delivery } = data;
  if (source !== 'user' || isAutopilotContinuation) return [];
  if (delivery === 'steering') return personEvents(content, at, { via: 'aside' });
  remember(carry, 'last-prompt', String(at));
  return notingPrompts(personEvents(content, at), carry);
}

export function readRow(line: Buffer, carry: Carry, { lookBack }: Surroundings): RowResult {
  if (IGNORED_HEAD.test(line.toString('latin1', 0, 40))) return 'ignored';
  const row = tryParse(Row, parseJson(line));
  if (!row) return 'unknown';
  const { type, data } = row;
  const at = parseTime(row.timestamp);
  const by = (row.agentId ?? data.parentToolCallId) ? 'subagent' : undefined;
  if (type === 'tool.execution_start') return startEvents(data, at, carry, by);
  if (type === 'tool.execution_complete') return completionEvents(data, at, carry, lookBack);
  if (by) return 'ignored';
  switch (type) {
    case 'session.start':
    case 'session.resume':
      if (data.context) remember(carry, 'cwd', data.context.cwd);
      return data.context?.branch ? [{ type: 'branch', at, name: data.context.branch }] : [];
    case 'user.message':
      return userEvents(data, at, carry);
    case 'tool.user_requested':
      return startEvents(data, at, carry, 'person');
    case 'human_response.recorded':
      return data.response && data.actor === 'human_response'
        ? responseEvents(data.toolCallId ?? '', data.response, at, carry)
        : [];
    case 'permission.completed':
      return data.result?.kind === 'denied-interactively-by-user'
        ? personEvents(data.result.feedback ?? '', at, { via: 'rejection', call: data.toolCallId })
        : 'ignored';
    case 'system.notification':
      return data.kind ? shellEndEvents(data.kind.shellId, data.kind.exitCode, at) : 'ignored';
    case 'assistant.message':
      return replyEvents(data.content ?? '', at, !data.toolRequests?.length);
    case 'session.task_complete':
      return data.success === false ? [] : replyEvents(data.summary ?? '', at, true);
    case 'session.compaction_complete':
      return data.success ? [{ type: 'summary', at, text: data.summaryContent ?? '' }] : [];
    case 'session.info':
      // A rewind cuts the log short, so this row follows the last turn that stands.
      return data.infoType === 'rewind' ? rewindSince(Number(carry.get('last-prompt') ?? 0) + 1, at, carry) : 'ignored';
    case 'session.error':
      return [{ type: 'halt', at, reason: 'error', text: data.message }];
    case 'abort':
      return [{ type: 'halt', at, reason: 'interrupt' }];
    default:
      return 'ignored';
  }
}

export function readUsage(value: unknown): Usage | undefined {
  const row = tryParse(Row, value);
  if (!row || row.agentId) return undefined;
  const { usage, result, success } = row.data;
  if (row.type === 'session.compaction_complete') return { compacted: success };
  return usage ? { tokens: usage.inputTokens, window: usage.maxPromptTokens } : { outputSize: result?.content?.length };
}

import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { parseTime } from '../../text/time.ts';
import { shortHash } from '../../text/words.ts';
import { Content, textOf } from '../content.ts';
import type { Carry, RowResult } from '../rows.ts';
import { modeEvents, remember, take } from '../rows.ts';
import { stopHookEvents, taskEvents } from './notices.ts';
import { typedText } from './person.ts';
import { AttachmentRow, ModeRow, PullRequestRow, QueueRow, SystemRow, TitleRow } from './rows.ts';

// The rows beside the messages: the queue, attachments, the system's notes and titles.

const BOOKKEEPING = /^(?:progress|summary|mode|[a-z]+(?:-[a-z]+)+)$/;
const QUEUE_OPS = { enqueue: 'add', remove: 'deliver', dequeue: 'shift', popAll: 'withdraw' } as const;

function systemEvents(value: unknown, carry: Carry): RowResult {
  const { subtype, timestamp, isSidechain, content, hookErrors = [] } = tryParse(SystemRow, value) ?? {};
  const at = parseTime(timestamp);
  if (isSidechain) return 'ignored';
  if (subtype === 'local_command') take(carry, 'caveat');
  if (subtype === 'away_summary' && content)
    return [{ type: 'recap', at, text: content.replace(/\(disable recaps.*/, '') }];
  if (subtype === 'turn_duration') return [{ type: 'halt', at, reason: 'done' }];
  if (subtype !== 'stop_hook_summary') return 'ignored';
  return [{ type: 'halt', at, reason: 'done' }, ...stopHookEvents(hookErrors, at, carry)];
}

function titleEvents(value: unknown, carry: Carry): RowResult {
  const { aiTitle, customTitle } = tryParse(TitleRow, value) ?? {};
  const text = customTitle ?? aiTitle;
  // The row is repeated often, and a name that the person gave outranks the model's.
  const known = carry.get('title') ?? '';
  if (!text || known.startsWith(shortHash(text)) || (!customTitle && known.endsWith(' custom'))) return 'ignored';
  remember(carry, 'title', shortHash(text) + (customTitle ? ' custom' : ''));
  return [{ type: 'title', at: 0, text }];
}

function pullRequestEvents(value: unknown, carry: Carry): RowResult {
  const { prUrl: url, timestamp } = tryParse(PullRequestRow, value) ?? {};
  // This row is repeated too.
  if (!url || carry.get('pull-request') === shortHash(url)) return 'ignored';
  remember(carry, 'pull-request', shortHash(url));
  return [{ type: 'pull-request', at: parseTime(timestamp), url }];
}

function permissionEvents(value: unknown, carry: Carry): RowResult {
  const events = modeEvents(tryParse(ModeRow, value)?.permissionMode === 'plan', 0, carry);
  return events.length ? events : 'ignored';
}

function attachmentEvents(value: unknown, carry: Carry): RowResult {
  const { attachment, timestamp, isSidechain } = tryParse(AttachmentRow, value) ?? {};
  if (isSidechain || !attachment) return 'ignored';
  if (attachment.type.startsWith('plan_mode'))
    return modeEvents(attachment.type !== 'plan_mode_exit', parseTime(timestamp), carry);
  if (attachment.type !== 'queued_command') return 'ignored';
  if (textOf(attachment.prompt).startsWith('<task-notification>'))
    return taskEvents(textOf(attachment.prompt), parseTime(timestamp));
  const isTyped = (attachment.commandMode ?? 'prompt') === 'prompt' && (attachment.origin?.kind ?? 'human') === 'human';
  const text = isTyped && typedText(textOf(attachment.prompt));
  return text ? [{ type: 'person', at: parseTime(timestamp), via: 'aside', text }] : 'ignored';
}

function queueEvents(value: unknown): RowResult {
  const { operation, content, timestamp, isSidechain } = tryParse(QueueRow, value) ?? {};
  const op = Object.entries(QUEUE_OPS).find(([name]) => name === operation)?.[1];
  if (isSidechain || !op) return 'ignored';
  // Some clients write the blocks of a queued message as a JSON string.
  const raw = textOf(content);

  const text = typedText(raw.startsWith('[{') ? textOf(tryParse(Content, parseJson(raw)) ?? raw) : raw);
  const at = parseTime(timestamp);
  // The host's own messages wait in the same queue, and keep their places in it as empty texts.
  const queued: SessionEvent = { type: 'queue', at, op, text: raw ? (text ?? '') : undefined };
  return op === 'add' && raw.startsWith('<task-notification>') ? [queued, ...taskEvents(raw, at)] : [queued];
}

const BESIDE_MESSAGES = new Map<string, (value: unknown, carry: Carry) => RowResult>([
  ['system', systemEvents],
  ['ai-title', titleEvents],
  ['custom-title', titleEvents],
  ['pr-link', pullRequestEvents],
  ['permission-mode', permissionEvents],
  ['attachment', attachmentEvents],
  ['queue-operation', queueEvents],
]);

export function otherEvents(type: string, value: unknown, carry: Carry, subagent: boolean): RowResult {
  const read = BESIDE_MESSAGES.get(type);
  if (!read) return BOOKKEEPING.test(type) ? 'ignored' : 'unknown';
  return subagent ? 'ignored' : read(value, carry);
}

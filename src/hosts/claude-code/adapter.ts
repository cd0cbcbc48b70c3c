import type * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { parseTime } from '../../text/time.ts';
import { shortHash } from '../../text/words.ts';
import { textOf } from '../content.ts';
import type { Surroundings } from '../jsonl.ts';
import type { LookBack } from '../look-back.ts';
import type { Carry, RowResult } from '../rows.ts';
import { modeEvents, remember, take } from '../rows.ts';
import { shellEvents, taskEvents, teammateEvents } from './notices.ts';
import { promptEvents } from './person.ts';
import { AgentRow, Authorship, Typed, UserRow } from './rows.ts';
import { otherEvents } from './side-rows.ts';
import { callEvents, QUIET, quietResult, resultEvents } from './tools.ts';

const HEAD = 1024;
// Quotes inside JSON strings are escaped, so these match structure and never content.
const IGNORED_HEAD =
  /^\{"type":"(?:api-request|file-history)|^[^[]*?(?:"type":"progress"|"attachment":\{"type":"(?!queued_command|plan_mode))/;
const RESULT_HEAD = /"role":"user","content":\[\{(?:"type":"tool_result",)?"tool_use_id":"([\w-]+)"/;
const LOOKUP_HEAD =
  /"content":\[\{"type":"tool_use","id":"[\w-]+","name":"(?:Read|Grep|Glob)","input":\{[^{}]*\}(?:,"caller":\{[^{}]*\})?\}\]/;
const ANOTHER_BLOCK = Buffer.from('},{"t');
const ERROR = Buffer.from('"is_error":true');
/** Of a call that we do not follow, only a refusal matters, which is short or says so at once. */
const SHORT_ROW = 3000;

/** Most of a log is tool output that we never keep. Markers only skip rows, so a new format costs speed, not data. */
function skim(line: Buffer, carry: Carry): RowResult | undefined {
  const head = line.toString('latin1', 0, HEAD);
  const result = RESULT_HEAD.exec(head);
  if (!result)
    return IGNORED_HEAD.test(head) ? 'ignored' : LOOKUP_HEAD.test(head) && !head.includes('specs') ? [] : undefined;
  const [, id = ''] = result;
  const expected = carry.get(id);
  if (expected !== undefined && expected !== QUIET) return undefined;
  const mayHaveFailed = expected || line.length < SHORT_ROW || head.includes('"The user');
  if (line.includes(ANOTHER_BLOCK) || (mayHaveFailed && line.includes(ERROR))) return undefined;
  return take(carry, id) ? [quietResult(id, head)] : [];
}

function agentEvents(row: AgentRow, at: number, carry: Carry, subagent: boolean): SessionEvent[] {
  const { content, model, stop_reason } = row.message;
  // The host's filler after an interruption is known by its words too, since a shared log may lack the model.
  if (model === '<synthetic>' || row.isApiErrorMessage || textOf(content) === 'No response requested.') {
    return row.isApiErrorMessage && !subagent ? [{ type: 'halt', at, reason: 'error', text: textOf(content) }] : [];
  }
  const events: SessionEvent[] = [];
  for (const block of typeof content === 'string' ? [{ type: 'text', text: content }] : content) {
    if (block.type === 'tool_use') events.push(...callEvents(block, row, at, carry, subagent));
    else if (block.type === 'text' && block.text?.trim() && !subagent)
      events.push({ type: 'reply', at, text: block.text });
  }
  if (stop_reason === 'end_turn' && events.at(-1)?.type === 'reply') events.push({ type: 'halt', at, reason: 'done' });
  return events;
}

function userEvents(
  row: UserRow,
  at: number,
  carry: Carry,
  subagent: boolean,
  value: unknown,
  lookBack: LookBack,
): SessionEvent[] {
  const { content } = row.message;
  const results = typeof content === 'string' ? [] : content.filter((block) => block.type === 'tool_result');
  const events: SessionEvent[] = [];
  for (const block of results) events.push(...resultEvents(block, row, at, carry, subagent, lookBack));
  const text = textOf(typeof content === 'string' ? content : content.filter((block) => block.type === 'text'));
  if (subagent || !text) return events;
  const { isCompactSummary, isMeta, promptSource, origin, parentUuid, permissionMode, cwd } =
    tryParse(Authorship, value) ?? {};
  if (isCompactSummary) return [{ type: 'summary', at, text }];
  if (text.startsWith('<task-notification>')) return [...events, ...taskEvents(text, at)];
  if (text.startsWith('<teammate-message')) return [...events, ...teammateEvents(text, at)];
  if (text.startsWith('<bash-')) return [...events, ...shellEvents(text, at, cwd)];
  // The client announces each command that it runs by itself, so no list of their names has to be complete.
  const isLocal = take(carry, 'caveat') !== undefined && /^<command-(?:name|message)>/.test(text);
  if (isMeta && /^(?:<local-command-caveat>|Caveat: The messages below)/.test(text)) remember(carry, 'caveat', 'seen');
  if (permissionMode) events.push(...modeEvents(permissionMode === 'plan', at, carry));
  if (isLocal || isMeta || promptSource === 'system' || (origin?.kind ?? 'human') !== 'human') return events;
  // Text beside a result was typed at a permission prompt, and begins no turn.
  const typed = promptEvents(text, at, parentUuid);
  return [
    ...events,
    ...typed.map(
      (event): SessionEvent =>
        event.type === 'person' && results.length ? { ...event, via: 'aside', parent: undefined } : event,
    ),
  ];
}

/** Gives events an id, since a client may write a row twice. A repeated result finds no call, and needs none. */
function tagEvents(events: SessionEvent[], uuid: string): void {
  for (const [i, event] of events.entries()) {
    if (event.type === 'result' || event.type === 'mode') continue;
    const text = 'text' in event ? (event.text ?? '') : '';
    event.row = shortHash(`${uuid.slice(0, 8)}${i} ${text.length}${text.slice(0, 8)}`, 6) + uuid.slice(-5);
  }
}

/** A message's own events, and the branch that it names if that has changed. */
function messageEvents<Row extends AgentRow | UserRow>(
  schema: z.ZodMiniType<Row>,
  eventsOf: (
    row: Row,
    at: number,
    carry: Carry,
    subagent: boolean,
    value: unknown,
    lookBack: LookBack,
  ) => SessionEvent[],
  value: unknown,
  carry: Carry,
  { isSubagentLog, lookBack }: Surroundings,
): RowResult {
  const row = tryParse(schema, value);
  if (!row) return 'unknown';
  const subagent = isSubagentLog || row.isSidechain === true;
  const at = parseTime(row.timestamp);
  const events = eventsOf(row, at, carry, subagent, value, lookBack);
  if (row.uuid && !subagent) tagEvents(events, row.uuid);
  if (subagent || !events.length || !row.gitBranch || row.gitBranch === 'HEAD' || row.gitBranch === carry.get('branch'))
    return events;
  remember(carry, 'branch', row.gitBranch);
  return [...events, { type: 'branch', at, name: row.gitBranch }];
}

export function readRow(line: Buffer, carry: Carry, around: Surroundings): RowResult {
  const skimmed = skim(line, carry);
  if (skimmed) return skimmed;
  const value = parseJson(line);
  // A client that was killed in mid-row writes its next row on the same line.
  const next = value === undefined ? line.lastIndexOf('{"parentUuid"') : -1;
  if (next > 0) return readRow(line.subarray(next), carry, around);
  const type = tryParse(Typed, value)?.type ?? '';
  if (type === 'assistant') return messageEvents(AgentRow, agentEvents, value, carry, around);
  if (type === 'user') return messageEvents(UserRow, userEvents, value, carry, around);
  return otherEvents(type, value, carry, around.isSubagentLog);
}

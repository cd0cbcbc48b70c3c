import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { parseTime } from '../../text/time.ts';
import { Content, flag, lenient, someText, textOf } from '../content.ts';
import type { Surroundings } from '../jsonl.ts';
import type { LookBack } from '../look-back.ts';
import { ownWords } from '../own-words.ts';
import { type Carry, type RowResult, remember, take } from '../rows.ts';
import { answerEvents, personEvents, replyEvents } from '../speech.ts';
import { callEvents, ownCommandEvents, resultEvents } from '../tool-calls.ts';

const EXIT = /\[Process exited with code (-?\d+)\]/g;
const ANSWERED = /^\d+\. \[question\] (.*)\n\[answer\] ([\s\S]*)/;

const Block = lazySchema(() =>
  z.object({
    type: z.string(),
    text: someText,
    id: someText,
    name: someText,
    input: z.optional(z.unknown()),
    tool_use_id: someText,
    content: lenient(Content),
    is_error: flag,
  }),
);
type Block = z.infer<typeof Block>;
const Row = lazySchema(() =>
  z.object({
    type: z.string(),
    id: someText,
    timestamp: someText,
    cwd: someText,
    reason: someText,
    summaryText: someText,
    todos: z.optional(z.unknown()),
    message: lenient(z.object({ role: z.string(), content: z.array(Block), visibility: someText })),
  }),
);
const Plan = lazySchema(() => z.object({ plan: z.string() }));
const Approval = lazySchema(() => z.object({ approved: z.literal(true) }));
const OwnCommand = lazySchema(() =>
  z.object({
    type: z.literal('bash_result'),
    command: z.string(),
    stdout: someText,
    stderr: someText,
    exitCode: lenient(z.number()),
  }),
);

function agentEvents(blocks: Block[], at: number, carry: Carry): SessionEvent[] {
  const calls = blocks.flatMap(({ id, name, input }) => {
    if (!id || !name) return [];
    if (name === 'AskUser' || name === 'ExitSpecMode') remember(carry, id, name);
    return callEvents({ id, name, input, cwd: carry.get('cwd') }, at, carry);
  });
  return [...replyEvents(textOf(blocks), at, !blocks.some(({ type }) => type === 'tool_use')), ...calls];
}

function toolEvents(
  { tool_use_id: id = '', content, is_error }: Block,
  at: number,
  carry: Carry,
  lookBack: LookBack,
): SessionEvent[] {
  const text = ownWords(textOf(content));
  if (carry.get(id) === 'AskUser' && take(carry, id))
    return text.split(/^(?=\d+\. \[question\] )/m).flatMap((pair) => {
      const [, question, answer = ''] = ANSWERED.exec(pair) ?? [];
      return answerEvents(question, answer, at);
    });
  if (carry.get(id) === 'ExitSpecMode' && take(carry, id)) {
    const proposed = (row: unknown): string | undefined =>
      tryParse(Plan, tryParse(Row, row)?.message?.content.find((block) => block.id === id)?.input)?.plan;
    const plan = tryParse(Approval, parseJson(text)) && lookBack(id, proposed);
    return plan ? [{ type: 'plan', at, text: plan }] : [];
  }
  const code = [...text.matchAll(EXIT)].at(-1)?.[1];
  const output = text.replace(/^Error: Command failed \(exit code: .*\n/, '').replace(EXIT, '');
  return resultEvents({ id, isDone: !is_error, exitCode: code ? Number(code) : undefined, output }, at, carry);
}

function typedEvents(blocks: Block[], at: number, carry: Carry): SessionEvent[] {
  const text = blocks.map((block) => ownWords(block.text ?? '')).join('\n');
  const run = tryParse(OwnCommand, parseJson(text));
  if (run)
    return ownCommandEvents({ ...run, cwd: carry.get('cwd'), output: `${run.stdout ?? ''}\n${run.stderr ?? ''}` }, at);
  return personEvents(text, at);
}

/** A turn that fails ends with a notice to the person. The row of its outcome has no time. */
function outcomeEvents(reason: string | undefined, carry: Carry, lookBack: LookBack): SessionEvent[] {
  const id = take(carry, 'notice');
  if (reason === 'cancelled') return [{ type: 'halt', at: 0, reason: 'interrupt' }];
  if (reason === 'completed' || !id) return [];
  const notice = lookBack(id, (value) => {
    const row = tryParse(Row, value);
    return row?.id === id ? textOf(row.message?.content) : undefined;
  });
  return [{ type: 'halt', at: 0, reason: 'error', text: notice?.split('\n', 1)[0] }];
}

export function readRow(line: Buffer, carry: Carry, { lookBack }: Surroundings): RowResult {
  const row = tryParse(Row, parseJson(line));
  if (!row) return 'unknown';
  const { type, id = '', message } = row;
  const at = parseTime(row.timestamp);
  if (type === 'session_start' && row.cwd) remember(carry, 'cwd', row.cwd);
  if (type === 'compaction_state') return [{ type: 'summary', at, text: row.summaryText ?? '' }];
  if (type === 'todo_state') return callEvents({ id, name: 'todo_write', input: row.todos }, at, carry);
  if (type === 'agent_turn_outcome') return outcomeEvents(row.reason, carry, lookBack);
  if (type !== 'message') return 'ignored';
  if (!message) return 'unknown';
  const { role, content, visibility = 'both' } = message;
  if (visibility === 'user_only' && content.length) remember(carry, 'notice', id);
  // What only the model sees, or only the person, was written by Droid.
  if (visibility !== 'both') return 'ignored';
  if (role === 'assistant') return agentEvents(content, at, carry);
  const results = content.filter((block) => block.type === 'tool_result');
  return results.length
    ? results.flatMap((block) => toolEvents(block, at, carry, lookBack))
    : typedEvents(content, at, carry);
}

import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import type { Runner } from '../../journal/records.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { someText } from '../content.ts';
import type { LookBack } from '../look-back.ts';
import { type Carry, remember, take } from '../rows.ts';
import { answerEvents, personEvents } from '../speech.ts';
import { callEvents, outcomeOf, resultEvents } from '../tool-calls.ts';
import { type Data, type Response, Row } from './rows.ts';
import { todoEvents } from './todos.ts';

/** The end of a command's output, and in older versions the only place of its exit code. A hook's text may follow. */
const ENDED = /<(?:shellId: \S+ completed|(?:command with id: \S+ )?exited) with exit code (-?\d+)>[\s\S]*$/;
const STILL_RUNNING = /<command [^<>]{0,80}?\b(?:shellId|id): ([\w.-]+)/;
const READING = 'reading ';
const ASKING = 'asking';

const Input = lazySchema(() => z.object({ query: someText, shellId: someText, question: someText, message: someText }));

/** The id under which a command that outlasted its call reports its end. */
const taskOf = (shell: string): string => `shell ${shell}`;

export function startEvents(data: Data, at: number, carry: Carry, by?: Runner): SessionEvent[] {
  const { toolCallId: id = '', toolName: name = '', arguments: input } = data;
  const given = tryParse(Input, input);
  if (name === 'sql' && !by) return todoEvents(given?.query ?? '', at);
  if (/^(?:read|write)_(?:bash|powershell)$/.test(name) && given?.shellId) remember(carry, id, READING + given.shellId);
  if (name === 'ask_user' && !by) remember(carry, id, ASKING);
  return callEvents({ id, name, input, cwd: carry.get('cwd'), by }, at, carry);
}

export const shellEndEvents = (shell: string, exitCode: number, at: number, output?: string): SessionEvent[] => [
  { type: 'result', at, id: taskOf(shell), outcome: outcomeOf(exitCode), output },
];

/** Older versions have an answer only in the tool's result. */
function answerInResult(id: string, result: string, at: number, lookBack: LookBack): SessionEvent[] {
  const answer = /^User (?:selected|responded): ([\s\S]+?)(?:\n\nAdditional guidance from[\s\S]*)?$/.exec(result)?.[1];
  const asked = lookBack(id, (row) => {
    const data = tryParse(Row, row)?.data;
    return data?.toolCallId === id ? tryParse(Input, data.arguments) : undefined;
  });
  return answerEvents(asked?.question ?? asked?.message, answer ?? '', at);
}

export function completionEvents(data: Data, at: number, carry: Carry, lookBack: LookBack): SessionEvent[] {
  const { toolCallId: id = '', success, error, result, shellExecution } = data;
  const text = error?.message ?? result?.content ?? '';
  const code = ENDED.exec(text)?.[1];
  const exitCode = shellExecution?.exitCode ?? (code ? Number(code) : undefined);
  const output = text.replace(ENDED, '');
  const expected = carry.get(id);
  if (expected === ASKING && take(carry, id)) return answerInResult(id, text, at, lookBack);
  if (expected?.startsWith(READING) && take(carry, id))
    return exitCode === undefined ? [] : shellEndEvents(expected.slice(READING.length), exitCode, at, output);
  const shell = exitCode === undefined ? STILL_RUNNING.exec(text)?.[1] : undefined;
  const isLaunch = text.startsWith('Agent started in background');
  return resultEvents(
    { id, isDone: success === true, exitCode, output: isLaunch ? undefined : output, task: shell && taskOf(shell) },
    at,
    carry,
  );
}

/** What the person did in a dialog of the call `id`. */
export function responseEvents(id: string, response: Response, at: number, carry: Carry): SessionEvent[] {
  const { responseKind, message, content, approved, planContent, summary = '', feedback = '' } = response;
  if (responseKind === 'ask_user' && content && take(carry, id))
    return answerEvents(message, Object.values(content).flat().map(String), at);
  if (responseKind !== 'exit_plan_mode') return [];
  return approved
    ? [{ type: 'plan', at, text: planContent || summary }]
    : personEvents(feedback, at, { via: 'rejection' });
}

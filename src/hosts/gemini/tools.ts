import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import type { LookBack } from '../look-back.ts';
import { type Carry, remember } from '../rows.ts';
import { answerEvents, personEvents } from '../speech.ts';
import { callEvents, resultEvents } from '../tool-calls.ts';
import { type Call, Message, once } from './rows.ts';
import { readShellReport } from './shell-report.ts';

const PLAN_FILE = /[\\/]plans[\\/][^\\/]+\.md$/;
/** Where it keeps a session's plans, unless the person has named a folder in the project. */
const OWN_FILE = /[\\/]\.gemini[\\/]tmp[\\/]/;
const REPORT = /^Subagent '.*' finished\.\n.*\nResult:\n([\s\S]*)/;

const Questions = lazySchema(() => z.object({ questions: z.array(z.object({ question: z.string() })) }));
const Answers = lazySchema(() => z.object({ answers: z.record(z.string(), z.string()) }));
const Written = lazySchema(() => z.object({ content: z.string() }));
const Response = lazySchema(() => z.object({ response: z.string() }));

/** An approval names only the plan's file, so its text is that of the last edit to such a file. */
function planEvents(at: number, carry: Carry, lookBack: LookBack): SessionEvent[] {
  const id = carry.get('plan');
  const text =
    id &&
    lookBack(id, (row) => {
      const edit = tryParse(Message, row)?.toolCalls?.find((call) => call.id === id && call.status === 'success');
      return edit?.resultDisplay?.newContent ?? tryParse(Written, edit?.args)?.content;
    });
  return text ? [{ type: 'plan', at, text }] : [];
}

/** What the person did in the dialog of a call that has ended with `text`. */
function dialogEvents(
  { name, args }: Call,
  text: string,
  at: number,
  carry: Carry,
  lookBack: LookBack,
): SessionEvent[] {
  if (name === 'ask_user') {
    const questions = tryParse(Questions, args)?.questions ?? [];
    const answers = Object.entries(tryParse(Answers, parseJson(text))?.answers ?? {});
    return answers.flatMap(([index, answer]) => answerEvents(questions[Number(index)]?.question, answer, at));
  }
  if (name !== 'exit_plan_mode') return [];
  if (text.startsWith('Plan approved.')) return planEvents(at, carry, lookBack);
  const feedback = /^Plan rejected\. User feedback: ([\s\S]*)\n\nThe plan is stored at/.exec(text)?.[1];
  return personEvents(feedback ?? '', at, { via: 'rejection' });
}

export function toolEvents(tool: Call, at: number, carry: Carry, lookBack: LookBack): SessionEvent[] {
  const { id, name, args, status, result, resultDisplay } = tool;
  // Each version of the message has the call beside its result, so the call is not carried between rows.
  const pending: Carry = new Map();
  const call = once(`call ${id}`, callEvents({ id, name, input: args }, at, pending));
  const isEdit = call.some((event) => event.type === 'call' && event.tool === 'edit');
  if (status !== 'success' && status !== 'error' && status !== 'cancelled') return isEdit ? [] : call;
  // The path in an edit's arguments may be relative to a folder that the log does not name.
  if (isEdit && status === 'success' && resultDisplay) {
    if (PLAN_FILE.test(resultDisplay.filePath)) remember(carry, 'plan', id);
    if (OWN_FILE.test(resultDisplay.filePath)) return [];
    return once(`call ${id}`, [{ type: 'edit', at, path: resultDisplay.filePath }]);
  }
  const response = result?.[0]?.functionResponse?.response;
  const [text = ''] = (response?.error ?? response?.output ?? '').split('<hook_context>', 1);
  const isDone = status === 'success';
  const report = name === 'invoke_agent' ? (REPORT.exec(text)?.[1] ?? '') : undefined;
  const outcome =
    report === undefined
      ? readShellReport(text, isDone)
      : { output: tryParse(Response, parseJson(report))?.response ?? report };
  const ended = [
    ...dialogEvents(tool, text, at, carry, lookBack),
    ...resultEvents({ id, isDone, ...outcome }, at, pending),
  ];
  return [...call, ...once(`result ${id}`, ended)];
}

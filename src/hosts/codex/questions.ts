import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { shortHash } from '../../text/words.ts';
import { flag } from '../content.ts';
import type { LookBack } from '../look-back.ts';

export const Answered = lazySchema(() => z.array(z.object({ question: z.string(), answer: z.string() })));

const Call = lazySchema(() => z.object({ payload: z.object({ call_id: z.string(), arguments: z.string() }) }));
const Questions = lazySchema(() =>
  z.object({ questions: z.array(z.object({ id: z.string(), question: z.string(), isSecret: flag })) }),
);
const Output = lazySchema(() =>
  z.object({ answers: z.record(z.string(), z.object({ answers: z.array(z.string()) })) }),
);

/** An answer is logged both as the call's output and as retained context, so each has a `row` to be known by. */
export function answerEvents(id: string, answered: z.infer<typeof Answered>, at: number): SessionEvent[] {
  return answered.flatMap(({ question, answer }): SessionEvent[] => {
    const parts = answer.split('\n').filter((part) => part.trim());
    // Retained context adds the chosen option's description to the question.
    const [about = ''] = question.split(`\n${parts[0]}: `, 1);
    const text = parts.map((part) => part.replace(/^user_note: | \(Recommended\)$/g, '')).join(', ');
    const row = shortHash(`${id} ${question.split('\n', 1)[0]}`, 7);
    return text ? [{ type: 'person', at, via: 'answer', about, text, row }] : [];
  });
}

/** The output of `request_user_input` names its questions only by their ids. */
export function questionOutputEvents(id: string, output: string, at: number, lookBack: LookBack): SessionEvent[] {
  const answers = tryParse(Output, parseJson(output))?.answers;
  if (!answers) return [];
  const questions = lookBack(id, (row) => {
    const call = tryParse(Call, row)?.payload;
    return call?.call_id === id ? tryParse(Questions, parseJson(call.arguments))?.questions : undefined;
  });
  const answered = (questions ?? [])
    .filter(({ isSecret }) => !isSecret)
    .map(({ id: key, question }) => ({ question, answer: answers[key]?.answers?.join('\n') ?? '' }));
  return answerEvents(id, answered, at);
}

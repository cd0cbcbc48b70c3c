import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { shortHash } from '../../text/words.ts';
import { invokesOwnSkill } from '../content.ts';
import type { LookBack } from '../look-back.ts';
import { type Carry, remember, take } from '../rows.ts';
import { Answered, answerEvents } from './questions.ts';
import { readTurns, writeTurns } from './turns.ts';
import { insideTag, typedWords } from './wrappers.ts';

const PlanRow = lazySchema(() =>
  z.object({ payload: z.object({ item: z.object({ type: z.literal('Plan'), id: z.string(), text: z.string() }) }) }),
);

const FRESH_THREAD = /^A previous agent produced the plan below.*\n/;
/** What an app's button sends, with the plan after it. */
const APPROVAL_BY_BUTTON = /^PLEASE IMPLEMENT THIS PLAN:/;
/** The terminal's menu sends "Implement the plan.". Any further word could take it back, so this is a whole message. */
const APPROVAL =
  /^(?:(?:yes|ok|okay|lgtm|looks good|please|go ahead|and)[\s,.!]+)*(?:go ahead|do it|implement (?:it|(?:the|this|that) plan))(?:,? please)?[\s.!]*$/i;

const isApproval = (words: string): boolean => APPROVAL_BY_BUTTON.test(words) || APPROVAL.test(words);

const findPlan = (id: string, lookBack: LookBack): string | undefined =>
  lookBack(id, (row) => {
    const item = tryParse(PlanRow, row)?.payload.item;
    return item?.id === id ? item.text : undefined;
  });

function messageEvents(message: string, at: number): SessionEvent[] {
  if (message.trimStart().startsWith('<send_user_message_question_reply>')) {
    const answered = tryParse(Answered, parseJson(insideTag(message, 'send_user_message_question_reply') ?? ''));
    return answerEvents(String(at), answered ?? [], at);
  }
  const text = typedWords(message);
  if (!text || invokesOwnSkill(text)) return [];
  if (!FRESH_THREAD.test(text)) return [{ type: 'person', at, via: 'prompt', text }];
  const plan = text.replace(FRESH_THREAD, '');
  return [
    { type: 'person', at, via: 'prompt', text: `Implement the following plan: ${/[^\s#].*/.exec(plan)?.[0] ?? ''}` },
    { type: 'plan', at, text: plan },
  ];
}

export const isPrompt = (event: SessionEvent): boolean =>
  event.type === 'person' && event.via === 'prompt' && !event.goal;

/** Codex logs no approval of a plan. It shows only as the next message, sent outside plan mode. */
export function personEvents(message: string, at: number, carry: Carry, lookBack: LookBack): SessionEvent[] {
  const events = messageEvents(message, at);
  const turns = readTurns(carry);
  const proposed = turns.at(-1)?.plan;
  const isPlanning = carry.has('planning');
  writeTurns(carry, [...turns, { isPrompt: events.some(isPrompt), plan: isPlanning ? proposed : undefined }]);
  if (!proposed || isPlanning || !isApproval(typedWords(message))) return events;
  const text = findPlan(proposed, lookBack);
  return text ? [...events, { type: 'plan', at, text }] : events;
}

export function noteProposal(id: string, carry: Carry): void {
  const turns = readTurns(carry);
  const last = turns.pop() ?? { isPrompt: false };
  writeTurns(carry, [...turns, { ...last, plan: id }]);
  remember(carry, 'proposed', id);
}

/** Until it is approved, a plan is only the last word of its turn. It is logged before the words that introduce it. */
export function proposalEvents(at: number, carry: Carry, lookBack: LookBack): SessionEvent[] {
  const id = take(carry, 'proposed');
  const text = id && findPlan(id, lookBack);
  return text ? [{ type: 'reply', at, text }] : [];
}

/** The row is repeated whenever a goal's status or usage changes. */
export function goalEvents(objective: string, status: string | undefined, at: number, carry: Carry): SessionEvent[] {
  const [known, since] = take(carry, 'goal')?.split(' ') ?? [];
  const hash = shortHash(objective, 7);
  if (status === 'complete') return since ? [{ type: 'achieved', at, since: Number(since) }] : [];
  remember(carry, 'goal', `${hash} ${known === hash ? since : at}`);
  if (known === hash || take(carry, 'goal-by-model')) return [];
  return [{ type: 'person', at, via: 'prompt', text: objective, goal: true }];
}

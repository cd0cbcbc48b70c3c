import type { Message } from '../../journal/records.ts';
import { excerpt } from '../../text/excerpt.ts';
import { defused, inline } from '../../text/plain.ts';
import { withoutLongCode } from '../../text/sentences.ts';
import { findGoal, findOpening, latestRequests } from '../../work/requests.ts';
import type { State } from '../../work/state.ts';
import { endsTurn, hasFinishedWorkSince, splitTurns } from '../../work/turns.ts';
import type { BriefingInput } from '../input.ts';
import { commitLabel, occasionOf } from '../labels.ts';

/** One message as a briefing gives it. */
export interface Speech {
  message: Message;
  /**
   * A `request` is the person's first or latest, and `typed` any other message of theirs. A `reply` ended a turn, and a
   * `remark` was made during one. A `report` is a subagent's that the agent has replied after, or a plan that is over.
   */
  role: 'request' | 'typed' | 'plan' | 'reply' | 'report' | 'remark';
  /** What its first line begins with, and what each later line does. */
  label: string;
  mark: string;
  text: string;
  /** The same without long code, unless the person sent it. */
  prose: string;
  /** What came of a prompt, besides talk. */
  outcome: string;
  /** The person's next message, where that needs this reply's end to be understood. */
  answer?: Message;
  /** Set if the reader has the whole text already, so that only its start is given. */
  isHeld?: boolean;
}

const MARKS = { person: '>', agent: ':', subagent: '~' };
/** As much as tells a reader which of the messages that it holds is meant. */
const ANCHOR = 160;
/** A message as short as this says little without the reply before it. */
export const SHORT_ANSWER = 20;
/** The end of a reply that holds its question, with the options that it offered. */
export const CLOSING = 360;
/** Codex keeps 20,000 tokens of the latest prompts through a compaction, which is at least this many characters. */
const HELD_PROMPTS = 20_000;

/** The text without blank lines and padding, and the agent's without bold type. They take room and say nothing. */
function tidy({ who, text }: Message): string {
  const lines = defused(text)
    .replace(/(?<=\S) {3,}/g, ' ')
    .replace(/(?<!\s)\s*\n/g, '\n')
    .trim();
  if (who === 'person') return lines;
  return lines.replace(/(?<![\w/*])\*\*(?![\s/])([^*\n]{1,200})\*\*/g, '$1').replace(/([-─])\1{3,}/g, '$1$1$1');
}

/** Whether the work that a plan led to is over, though not every task may say so. */
function isPlanOver(state: State, plan: { at: number; turn: number }): boolean {
  const { tasks, commits, turn, files } = state;
  if (tasks.length)
    return (
      tasks.every(({ status }) => status !== 'pending') && hasFinishedWorkSince(state, plan.at) && turn > plan.turn
    );
  if (commits.some(({ at }) => at > plan.at)) return turn > plan.turn;
  return turn > plan.turn + 2 && files.some(({ at }) => at > plan.at);
}

/** The state's messages, with the approved plan and a last reply that the log did not have yet in their places. */
function allMessages({ messages, plan, lastReply }: State): { all: Message[]; plan?: Message } {
  const all = [...messages];
  const place = (said: NonNullable<State['plan']>): Message => {
    const before = all.findLastIndex(({ at, turn, from }) => at <= said.at && (from || turn <= said.turn));
    const neighbour = all[before];
    const from = neighbour?.turn === said.turn ? neighbour.from : undefined;
    const message: Message = { ...said, who: 'agent', from };
    all.splice(before + 1, 0, message);
    return message;
  };
  const isLogged = ({ who, text, at }: Message): boolean =>
    who === 'agent' && (text === lastReply?.text || at >= (lastReply?.at ?? 0));
  if (lastReply?.text && !messages.some(isLogged)) place(lastReply);
  return { all, plan: plan?.text ? place(plan) : undefined };
}

/** The messages that the host has carried over its compaction word for word. */
function findHeld(
  { state, afterCompaction, hostKeeps }: BriefingInput,
  all: Message[],
  plan: Message | undefined,
): Set<unknown> {
  const keeps = (afterCompaction && hostKeeps) || [];
  const last = all.at(-1);
  const isLastMessage = last?.who === 'agent' && !last.from && state.turnStatus !== 'open';
  const prompts =
    keeps.includes('prompts') && !state.leftOut ? all.filter(({ via, from }) => via === 'prompt' && !from) : [];
  return new Set([
    keeps.includes('plan') && !plan?.from && plan,
    keeps.includes('last message') && isLastMessage && last,
    ...(prompts.reduce((sum, { text }) => sum + text.length, 0) <= HELD_PROMPTS ? prompts : []),
  ]);
}

function labelOf(message: Message): string {
  const { who, turn, via, about } = message;
  // What a prompt answers is the reply above it.
  if (who === 'person') return `t${turn} person${via === 'prompt' ? '' : occasionOf(message)}`;
  return who === 'subagent' && about ? `subagent (${inline(about, 60)})` : who;
}

function outcomeOf({ work }: Message): string {
  const { edits, commits = [], checks, cutShort } = work ?? {};
  const facts = [
    edits && !commits.length && 'edited files',
    checks === 'passed' && 'checks passed',
    commits.length && `committed ${commits.map(commitLabel).join(', ')}`,
    cutShort && 'the turn was cut short',
  ].filter(Boolean);
  return facts.length ? `[${facts.join('; ')}]` : '';
}

/** All that was said, in order. The short form has only the first request, the latest ones and the last reply. */
export function listSpeeches(input: BriefingInput): Speech[] {
  const { state, form } = input;
  const { all, plan } = allMessages(state);
  const held = findHeld(input, all, plan);
  const opening = form === 'short' && findGoal(state) ? undefined : findOpening(all);
  const requests = [opening, ...latestRequests(state), all.findLast(({ who }) => who === 'person')];
  const roleOf = (message: Message, turn: Message[]): Speech['role'] => {
    if (message.who === 'person') return requests.includes(message) ? 'request' : 'typed';
    if (message === plan) return isPlanOver(state, plan) ? 'report' : 'plan';
    const others = turn.filter((other) => other !== plan);
    if (message.who === 'agent') return endsTurn(message, others) ? 'reply' : 'remark';
    const isUnanswered = turn.at(-1) === all.at(-1) && !turn.slice(turn.indexOf(message)).some(({ final }) => final);
    return isUnanswered && state.turnStatus !== 'done' ? 'reply' : 'report';
  };
  const speeches = splitTurns(all).flatMap((turn) =>
    turn.map((message): Speech => {
      const isHeld = held.has(message);
      const text = isHeld ? excerpt(tidy(message), ANCHOR, 0) : tidy(message);
      return {
        message,
        role: roleOf(message, turn),
        label: message === plan ? 'Approved plan' : labelOf(message),
        mark: MARKS[message.who],
        text,
        prose: message.who === 'person' ? text : withoutLongCode(text),
        outcome: outcomeOf(message),
        isHeld,
      };
    }),
  );
  for (const [i, speech] of speeches.entries()) {
    const next = speeches[i + 1]?.message;
    if (speech.role !== 'reply' || next?.who !== 'person' || next.from !== speech.message.from) continue;
    if (next.text.length <= SHORT_ANSWER || /[?？](?!\w)/.test(speech.text.slice(-CLOSING))) speech.answer = next;
  }
  if (form !== 'short') return speeches;
  const lastReply = speeches.findLast(({ role }) => role === 'reply');
  return speeches.filter((speech) => speech.role === 'request' || speech === lastReply);
}

export const isPersons = ({ message }: Speech): boolean => message.who === 'person';

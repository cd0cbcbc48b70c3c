import type { Message, Work } from '../journal/records.ts';
import type { State } from './state.ts';

/** The prompt that began the turn which was under way at this time. */
export const promptAt = ({ messages }: State, at: number): Message | undefined =>
  messages.findLast((message) => message.via === 'prompt' && !message.from && message.at <= at);

/** By time, because a subagent's or a background run's events come in later than they happened. */
export const turnAt = (state: State, at: number): number =>
  at >= state.actedAt ? state.turn : (promptAt(state, at)?.turn ?? state.turn);

/** The record of what that turn did, to be changed in place. */
export function workAt(state: State, at: number): Work {
  const prompt = promptAt(state, at >= state.actedAt ? Number.POSITIVE_INFINITY : at);
  if (!prompt) return {};
  prompt.work ??= {};
  return prompt.work;
}

/** The messages of each turn: a request, and what was said until the next one. */
export function splitTurns(messages: Message[]): Message[][] {
  const turns: Message[][] = [];
  for (const message of messages) {
    const turn = turns.at(-1);
    if (turn?.[0]?.turn === message.turn && turn[0].from === message.from) turn.push(message);
    else turns.push([message]);
  }
  return turns;
}

/** Whether the agent ended the turn with this message, or said nothing after it. */
export const endsTurn = (message: Message, turn: Message[]): boolean =>
  message.who === 'agent' && (message.final === true || message === turn.findLast(({ who }) => who === 'agent'));

/** Older clients do not log a turn's end, so a last reply that breaks off at a colon is the only sign that there was none. */
export const isMidTurn = ({ turnStatus, lastReply }: State): boolean =>
  turnStatus === 'replied' ? /[:：]$/.test(lastReply?.text ?? '') : turnStatus !== 'done';

/** Whether a turn has come to its end with edits or commits that are later than `at`. */
export function hasFinishedWorkSince(state: State, at: number): boolean {
  const isFinished = (moment: number): boolean => {
    const prompt = promptAt(state, moment);
    return prompt && prompt.turn < state.turn ? !prompt.work?.cutShort : !isMidTurn(state);
  };
  return [...state.files, ...state.commits].some((work) => work.at > at && isFinished(work.at));
}

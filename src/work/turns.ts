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

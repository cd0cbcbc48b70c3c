import type { EventOf, SessionEvent } from '../journal/events.ts';
import { invokesOwnSkill } from './content.ts';
import { ownWords } from './own-words.ts';
import { type Carry, remember, take } from './rows.ts';

type Circumstances = Partial<Pick<EventOf<'person'>, 'via' | 'about' | 'call'>>;

/** What the person typed, by default as a prompt. */
export function personEvents(typed: string, at: number, circumstances: Circumstances = {}): SessionEvent[] {
  const text = ownWords(typed);
  return text && !invokesOwnSkill(text) ? [{ type: 'person', at, via: 'prompt', text, ...circumstances }] : [];
}

/** What the person chose or typed in the agent's dialog. */
export const answerEvents = (question: string | undefined, answer: string | string[], at: number): SessionEvent[] =>
  personEvents([answer].flat().join(', '), at, { via: 'answer', about: question });

/** For a command whose body the host logs next with the role `user`. `isCommandBody` then knows that message. */
export function commandEvents(typed: string, at: number, carry: Carry): SessionEvent[] {
  remember(carry, 'command-body', 'next');
  return personEvents(typed, at);
}

export const isCommandBody = (carry: Carry): boolean => take(carry, 'command-body') !== undefined;

/** `isFinal` if the agent ends its turn with it. */
export function replyEvents(text: string, at: number, isFinal: boolean): SessionEvent[] {
  if (!text.trim()) return [];
  const reply: SessionEvent = { type: 'reply', at, text };
  return isFinal ? [reply, { type: 'halt', at, reason: 'done' }] : [reply];
}

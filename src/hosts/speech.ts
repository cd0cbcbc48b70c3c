import type { SessionEvent } from '../journal/events.ts';
import { invokesOwnSkill } from './content.ts';

/** What the person typed. `parent` is the row that it follows, by which a turn that was taken back is known. */
export function promptEvents(typed: string, at: number, parent?: string): SessionEvent[] {
  const text = typed.trim();
  return text && !invokesOwnSkill(text) ? [{ type: 'person', at, via: 'prompt', text, parent }] : [];
}

/** `isFinal` if the agent ends its turn with it. */
export function replyEvents(text: string, at: number, isFinal: boolean): SessionEvent[] {
  if (!text.trim()) return [];
  const reply: SessionEvent = { type: 'reply', at, text };
  return isFinal ? [reply, { type: 'halt', at, reason: 'done' }] : [reply];
}

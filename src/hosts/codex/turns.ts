// The person's recent messages, as carried between rows. Codex withdraws turns by counting them.

import type { SessionEvent } from '../../journal/events.ts';
import { type Carry, remember } from '../rows.ts';

const MOST_TURNS = 50;

export interface Turn {
  /** False for a message that gave no `person` event, such as a call of our own skill. */
  isPrompt: boolean;
  /** The id of a plan that awaited approval when the turn ended. */
  plan?: string;
}

export const readTurns = (carry: Carry): Turn[] =>
  (carry.get('turns')?.split(' ') ?? [])
    .filter(Boolean)
    .map((turn) => ({ isPrompt: turn.startsWith('+'), plan: turn.slice(1) || undefined }));

export function writeTurns(carry: Carry, turns: Turn[]): void {
  const written = turns.slice(-MOST_TURNS).map(({ isPrompt, plan = '' }) => `${isPrompt ? '+' : '-'}${plan}`);
  remember(carry, 'turns', written.join(' '));
}

/** Withdraws the last `count` messages, or the last `count` of those that were prompts. */
export function rewindEvents(count: number, of: 'messages' | 'prompts', at: number, carry: Carry): SessionEvent[] {
  const standing = readTurns(carry);
  let [left, turns] = [count, 0];
  while (left > 0 && standing.length) {
    const isPrompt = standing.pop()?.isPrompt;
    if (isPrompt) turns++;
    if (isPrompt || of === 'messages') left--;
  }
  writeTurns(carry, standing);
  carry.delete('said');
  return turns + left > 0 ? [{ type: 'rewind', at, turns: turns + left }] : [];
}

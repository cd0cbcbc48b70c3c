import type { SessionEvent } from '../journal/events.ts';

/** A row's events. An `unknown` row is one that we should know and do not; an `ignored` one is bookkeeping. */
export type RowResult = SessionEvent[] | 'unknown' | 'ignored';

/** What a reader carries from one row to later ones, such as calls that await a result. Never prose. */
export type Carry = Map<string, string>;

const MOST_CARRIED = 40;
/** Calls that never get a result pile up, and must not push these out. */
const LASTING = ['planning', 'stop-hook', 'title', 'cwd', 'prompts', 'last-prompt'];

export function remember(carry: Carry, key: string, value: string): void {
  carry.delete(key);
  carry.set(key, value);
  if (carry.size <= MOST_CARRIED) return;
  const oldest = [...carry.keys()].find((known) => !LASTING.includes(known));
  if (oldest !== undefined) carry.delete(oldest);
}

export function take(carry: Carry, key: string): string | undefined {
  const value = carry.get(key);
  carry.delete(key);
  return value;
}

/** Many rows repeat the mode, so only a change is an event. */
export function modeEvents(planning: boolean, at: number, carry: Carry): SessionEvent[] {
  const was = take(carry, 'planning') !== undefined;
  if (planning) remember(carry, 'planning', 'yes');
  return was === planning ? [] : [{ type: 'mode', at, planning }];
}

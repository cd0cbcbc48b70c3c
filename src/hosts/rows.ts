import type { SessionEvent } from '../session/events.ts';

/** A row's events. An `unknown` row is one that we should know and do not; an `ignored` one is bookkeeping. */
export type RowResult = SessionEvent[] | 'unknown' | 'ignored';

/** What a reader carries from one row to later ones, such as calls that await a result. Never prose. */
export type Carry = Map<string, string>;

const MOST_CARRIED = 40;

export function remember(carry: Carry, key: string, value: string): void {
  carry.delete(key);
  carry.set(key, value);
  const [oldest] = carry.keys();
  if (carry.size > MOST_CARRIED && oldest !== undefined) carry.delete(oldest);
}

export function take(carry: Carry, key: string): string | undefined {
  const value = carry.get(key);
  carry.delete(key);
  return value;
}

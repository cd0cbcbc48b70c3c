// A host says where a rewind went back to, and the journal wants to know how many turns that took back.

import type { SessionEvent } from '../journal/events.ts';
import { type Carry, remember } from './rows.ts';

/** The key under which the times of the prompts that still stand are carried. */
export const PROMPTS = 'prompts';
const MOST_PROMPTS = 50;

const timesIn = (carry: Carry): number[] =>
  carry
    .get(PROMPTS)
    ?.split(' ')
    .filter(Boolean)
    .map((time) => Number.parseInt(time, 36)) ?? [];
const carryTimes = (carry: Carry, times: number[]): void =>
  remember(
    carry,
    PROMPTS,
    times
      .slice(-MOST_PROMPTS)
      .map((time) => time.toString(36))
      .join(' '),
  );

/** Gives the events back, having noted any prompt among them. One that is read again counts once. */
export function notingPrompts(events: SessionEvent[], carry: Carry): SessionEvent[] {
  const prompt = events.find((event) => event.type === 'person' && event.via === 'prompt');
  const times = prompt ? timesIn(carry) : [];
  if (prompt && prompt.at > (times.at(-1) ?? 0)) carryTimes(carry, [...times, prompt.at]);
  return events;
}

export const promptsSince = (since: number | undefined, carry: Carry): number =>
  timesIn(carry).filter((time) => since !== undefined && time >= since).length;

/** Takes back the turns that began from `since` on, by a rewind at the time `at`, or 0. */
export function rewindSince(since: number | undefined, at: number, carry: Carry): SessionEvent[] {
  const times = timesIn(carry);
  const standing = times.filter((time) => since === undefined || time < since || (at > 0 && time > at));
  if (standing.length === times.length) return [];
  carryTimes(carry, standing);
  return [{ type: 'rewind', at, turns: times.length - standing.length }];
}

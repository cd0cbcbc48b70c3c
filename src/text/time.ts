import { count } from './clip.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const iso = (at: number): string => new Date(at).toISOString();
const localIso = (at: number): string => iso(at - new Date(at).getTimezoneOffset() * MINUTE);
/** The day where the reader is. */
export const formatDate = (at: number): string => localIso(at).slice(0, 10);
export const formatLocalMinute = (at: number): string => localIso(at).slice(0, 16).replace('T', ' ');
export const formatMinute = (at: number): string => `${iso(at).slice(0, 16).replace('T', ' ')} UTC`;

export function ago(at: number, now: number): string {
  const age = now - at;
  if (age < MINUTE) return 'just now';
  if (age < HOUR) return `${count(Math.floor(age / MINUTE), 'minute')} ago`;
  return age < 2 * DAY ? `${count(Math.floor(age / HOUR), 'hour')} ago` : `${Math.floor(age / DAY)} days ago`;
}

/** An ISO time as milliseconds, or 0 when there is none. */
export const parseTime = (text: string | undefined): number => Math.max(0, Date.parse(text ?? '') || 0);

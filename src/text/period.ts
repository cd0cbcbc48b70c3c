import { UsageError } from '../errors.ts';
import { inline } from './plain.ts';
import { DAY, HOUR } from './time.ts';

export interface Period {
  since: number;
  until: number;
}

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const UNITS: Record<string, number> = { h: HOUR, d: DAY, w: 7 * DAY };

/** The stretch of local time that a word or a date names. A moment begins and ends at once. */
function readWhen(given: string, now: number): Period | undefined {
  const text = given.normalize('NFKC').trim().toLowerCase();
  const today = new Date(now);
  const dayOf = (year: number, month: number, day: number): Period => ({
    since: new Date(year, month, day).getTime(),
    until: new Date(year, month, day + 1).getTime() - 1,
  });
  const daysAgo = (days: number): Period => dayOf(today.getFullYear(), today.getMonth(), today.getDate() - days);
  const moment = (at: number): Period | undefined => (Number.isFinite(at) ? { since: at, until: at } : undefined);
  if (text === 'today' || text === 'yesterday') return daysAgo(text === 'today' ? 0 : 1);
  const name = text.replace(/^last /, '');
  const weekday = WEEKDAYS.findIndex((each) => name.length >= 3 && each.startsWith(name));
  if (weekday >= 0) return daysAgo((today.getDay() - weekday + 7) % 7 || (name === text ? 0 : 7));
  const [, amount, unit = ''] = /^(\d{1,5}) ?(h|d|w)(?:ours?|ays?|eeks?)?(?: ago)?$/.exec(text) ?? [];
  if (amount) return moment(now - Number(amount) * (UNITS[unit] ?? 0));
  const [, year, month, day, time] = /^(\d{4})[-/](\d\d?)[-/](\d\d?)([t ]\d.*)?$/.exec(text) ?? [];
  const period = dayOf(Number(year), Number(month) - 1, Number(day));
  if (new Date(period.since).getMonth() + 1 !== Number(month)) return undefined;
  return time ? moment(Date.parse(text.toUpperCase())) : period;
}

/** From the start of `since` to the end of `until`. */
export function readPeriod(given: { since?: string; until?: string }, now: number): Period {
  const edge = (name: keyof Period, otherwise: number): number => {
    const text = given[name];
    const at = text === undefined ? otherwise : readWhen(text, now)?.[name];
    if (at !== undefined) return at;
    throw new UsageError(
      `"${name}" must be a date such as 2026-03-31, a day such as yesterday or tuesday, or an age such as 7d, not "${inline(text ?? '', 40)}".`,
    );
  };
  const period = { since: Math.max(0, edge('since', 0)), until: edge('until', Number.POSITIVE_INFINITY) };
  if (period.since > period.until) throw new UsageError('"since" is later than "until".');
  return period;
}

export const isWithin = ({ since, until }: Period, at: number): boolean => at >= since && at <= until;

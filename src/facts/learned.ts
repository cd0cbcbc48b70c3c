import type { Entry, Fact, Retraction, Told } from './fact.ts';
import { isFact, retraction } from './fact.ts';
import { itemId, itemKey } from './ids.ts';
import type { FactLog } from './log.ts';
import { withdrawalHash } from './withdrawals.ts';

// A learned rule is stored as a fact for each time that the person said it. So counts merge across machines, and a rule
// goes when the last of the words behind it do.

export type Telling = Fact & { told: Told };

/** One line that a model worded. */
export interface LearnedLine {
  id: string;
  text: string;
  /** When it was first learned. */
  at: number;
  /** In how many messages the person said it. */
  times: number;
}

/** The same with the person's words behind it. */
export interface LearnedRule extends LearnedLine {
  /** The oldest first. */
  tellings: Telling[];
}

export const isTelling = (entry: Entry): entry is Telling => isFact(entry) && entry.told !== undefined;

/** Retracted ones included. */
export const listTellings = (log: FactLog): Telling[] => log.tellings().filter(isTelling);

export const lastSaid = ({ tellings }: LearnedRule): number => tellings.at(-1)?.told.at ?? 0;

/** Whether `forget` has withdrawn these words, here or on another machine. */
export const isForgotten = (log: FactLog, text: string): boolean =>
  log.withdrawalStamp > 0 && log.naming(withdrawalHash(text)).length > 0;

/** The rules that stand: the most often said first, and of those the most recently said. */
export function listLearnedRules(log: FactLog): LearnedRule[] {
  const rules = new Map<string, LearnedRule>();
  const standing = listTellings(log).filter((telling) => log.stands(telling));
  for (const telling of standing.sort((a, b) => a.told.at - b.told.at)) {
    const { text, at, told } = telling;
    const rule = rules.get(itemKey(text)) ?? { id: itemId(text), text, at, times: 0, tellings: [] };
    if (rule.tellings.at(-1)?.told.at !== told.at) rule.times++;
    rule.tellings.push(telling);
    rule.at = Math.min(rule.at, at);
    rules.set(itemKey(text), rule);
  }
  return [...rules.values()]
    .filter(({ text }) => !isForgotten(log, text))
    .sort((a, b) => b.times - a.times || lastSaid(b) - lastSaid(a));
}

/** Whether a `clear` took the words that a telling quotes. The session may have gone on since. */
export const isClearedWith = (entry: Entry, { of, at }: Retraction): boolean =>
  isTelling(entry) && entry.told.at <= at && of.includes(entry.told.in);

/** For each session, the time of the last message that a model has read. */
export type Marks = Record<string, number>;

export function readMarks(log: FactLog): Map<string, number> {
  const marks = new Map<string, number>();
  for (const { until = {} } of log.retractions('"reason":"read"'))
    for (const [id, at] of Object.entries(until)) marks.set(id, Math.max(at, marks.get(id) ?? 0));
  return marks;
}

export const markRead = (until: Marks): Retraction => retraction('read', [], { until });

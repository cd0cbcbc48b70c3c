import { matchWorded } from '../store/migrations/worded.ts';
import { keyFrom, type Retraction } from './fact.ts';
import { itemKey } from './ids.ts';
import type { FactLog } from './log.ts';

/** Where the person said something, or where a command was run. */
export interface Saying {
  at: number;
  session?: string;
  turn?: number;
}

/** Only the person can say a withdrawn thing again, and a command can be run again. Those come with their `saying`. */
export type IsWithdrawn = (text: string, saying?: Saying) => boolean;

export const nothingWithdrawn: IsWithdrawn = () => false;

/** Texts have one hash only if they are one item. Joining sentences may have put a comma or semicolon after one. */
export const withdrawalHash = (text: string): string => keyFrom(itemKey(text).replace(/[;,]$/, ''));

/** An item's id as a text that can be withdrawn, which reaches a summary that rewords the item under that id. */
export const idAsText = (id: string): string => `[${id}]`;

/** A retraction covers the turns that it names whatever the clocks say, and also what it could not see because it lay elsewhere. */
const covers = ({ at, turns }: Retraction, saying?: Saying): boolean =>
  !saying || saying.at <= at || (saying.turn ?? Number.POSITIVE_INFINITY) <= (turns?.[saying.session ?? ''] ?? -1);

/** A test whose cost does not grow with the number of withdrawals. */
export function matchWithdrawn(log: FactLog): IsWithdrawn {
  if (!log.withdrawalStamp) return nothingWithdrawn;
  const isWorded = matchWorded(log.retractions('"text":'));
  return (text, saying) =>
    log.naming(withdrawalHash(text)).some((each) => covers(each, saying)) || isWorded(text, saying?.at ?? 0);
}

// Up to 0.2, rules, decisions, withdrawals and marks each had a log of their own. Here they become facts and
// retractions. Keys follow from the content, so every run and every machine makes the same ones.

import * as z from 'zod/mini';
import { Decision, decisionToFact, isWithdrawnDecision, mergeDecisions } from '../../facts/decision.ts';
import type { Entry, Scope } from '../../facts/fact.ts';
import { type Fact, isFact, keyFrom, type Retraction } from '../../facts/fact.ts';
import type { FactLog } from '../../facts/log.ts';
import { matchWithdrawn, withdrawalHash } from '../../facts/withdrawals.ts';
import { type Item, ItemKind, maybeText, Time } from '../../journal/records.ts';
import { lazySchema } from '../../system/lazy-schema.ts';

/** A rule under its key, a key alone that withdraws it, or the end of all before. */
export const OldRule = lazySchema(() =>
  z.object({ at: Time, key: maybeText, text: maybeText, erases: z.optional(z.boolean()) }),
);
export const OldDecision = lazySchema(() => z.union([Decision, z.object({ erasedAt: z.string() })]));
export const OldWithdrawal = lazySchema(() => z.object({ at: Time, hashes: z.array(z.string()) }));
export const OldMark = lazySchema(() =>
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('forget'), at: Time, text: z.string() }),
    z.object({ type: z.literal('clear'), at: Time, logs: z.record(z.string(), z.number()) }),
    z.object({ type: z.literal('drop'), at: Time, session: z.string(), end: z.number(), began: z.optional(Time) }),
    z.object({ type: z.literal('close'), at: Time, sessions: z.array(z.string()) }),
    z.object({ type: z.literal('note'), at: Time, kind: ItemKind, text: z.string() }),
    z.object({ type: z.literal('done'), at: Time, id: z.string() }),
    z.object({ type: z.literal('recovered'), at: Time, session: z.string() }),
  ]),
);

export function oldRetraction(
  reason: Retraction['reason'],
  at: number,
  of: string[],
  more?: Partial<Retraction>,
): Retraction {
  return { key: keyFrom(`${reason} ${at} ${of} ${more?.hashes} ${more?.text}`), at, reason, of, ...more };
}

/** `held` are the rules that the log has already, which a withdrawal may be about. */
export function fromOldRules(entries: z.infer<typeof OldRule>[], scope: Scope, held: Fact[]): Entry[] {
  const erasedAt = Math.max(-1, ...entries.filter(({ erases }) => erases).map(({ at }) => at));
  const rules = entries.flatMap(({ at, key, text }): Fact[] =>
    text && at > erasedAt
      ? [{ key: keyFrom(`rule ${key} ${at}`), at, kind: 'rule', text, scope, source: 'saved' }]
      : [],
  );
  const withdrawals = entries.flatMap(({ at, key, text }) => {
    const saved = entries.filter((other) => other.text && other.key === key && other.at <= at);
    const keys = [
      ...saved.map((other) => keyFrom(`rule ${key} ${other.at}`)),
      ...held.filter((fact) => withdrawalHash(fact.text) === key && fact.at <= at).map((fact) => fact.key),
    ];
    return !text && keys.length ? [oldRetraction('forgotten', at, [...new Set(keys)].sort())] : [];
  });
  return [...rules, ...withdrawals];
}

export function fromOldDecisions(entries: z.infer<typeof OldDecision>[], held: Fact[]): Entry[] {
  const erasedAt = entries.reduce(
    (last, entry) => ('erasedAt' in entry && entry.erasedAt > last ? entry.erasedAt : last),
    '',
  );
  const decisions = mergeDecisions(
    entries.filter((entry): entry is Decision => 'id' in entry && entry.timestamp > erasedAt),
  );
  return decisions.flatMap((decision) => {
    const fact = decisionToFact(decision, keyFrom(`decision ${decision.id} ${decision.timestamp}`));
    if (!isWithdrawnDecision(decision)) return [fact];
    const keys = [fact, ...held].filter(({ pinned }) => pinned?.id === decision.id).map(({ key }) => key);
    return [...(fact.text ? [fact] : []), oldRetraction('forgotten', fact.at, [...new Set(keys)].sort())];
  });
}

/** A withdrawal hid saved notes by their hash and time, so it now names those that are `held`. */
export const fromOldWithdrawals = (entries: z.infer<typeof OldWithdrawal>[], held: Fact[]): Retraction[] =>
  entries.map(({ at, hashes }) => {
    const of = held.filter((fact) => fact.at <= at && hashes.includes(withdrawalHash(fact.text))).map(({ key }) => key);
    return { ...oldRetraction('forgotten', at, [], { hashes }), of };
  });

export function fromOldMark(mark: z.infer<typeof OldMark>, tree: string): Entry {
  const { at } = mark;
  switch (mark.type) {
    case 'forget':
      return oldRetraction('forgotten', at, [], { text: mark.text, tree });
    case 'clear':
      return oldRetraction('cleared', at, Object.keys(mark.logs), { logs: mark.logs, tree });
    case 'drop':
      return oldRetraction('cleared', at, [mark.session], { logs: { [mark.session]: mark.end }, began: mark.began });
    case 'close':
      return oldRetraction('closed', at, mark.sessions);
    case 'done':
      return oldRetraction('done', at, [mark.id], { tree });
    case 'recovered':
      return oldRetraction('recovered', at, [mark.session]);
    case 'note':
      return { key: oldNoteKey(mark), at, tree, kind: mark.kind, text: mark.text, scope: 'work', source: 'hand' };
  }
}

export const oldNoteKey = ({ at, kind, text }: Item & { at: number }): string => keyFrom(`${at} ${kind} ${text}`);

/** Adds converted entries to the log, but for notes that a withdrawal had hidden by their words. */
export function adoptOld(log: FactLog, entries: Entry[]): boolean {
  const isWritten = log.adopt(entries.filter((entry) => !isFact(entry)));
  const isWithdrawn = matchWithdrawn(log);
  const facts = entries.filter(isFact).filter(({ scope, text, at }) => scope !== 'work' || !isWithdrawn(text, { at }));
  return log.adopt(facts) && isWritten;
}

import * as z from 'zod/mini';
import { Decision } from '../../facts/decision.ts';
import type { Fact, Scope } from '../../facts/fact.ts';
import type { FactLog } from '../../facts/log.ts';
import { SessionId, Time } from '../../journal/records.ts';
import type { SnapshotManifest } from '../../sync/snapshot.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { StoredErased } from '../erased.ts';
import {
  fromOldDecisions,
  fromOldRules,
  fromOldWithdrawals,
  OldRule,
  OldWithdrawal,
  oldRetraction,
} from './records.ts';

/** The manifest of a snapshot that 0.2 pushed. */
export const OldManifest = lazySchema(() =>
  z.object({
    rules: z.array(OldRule),
    decisions: z.array(Decision),
    withdrawals: z.array(OldWithdrawal),
    erased: z.array(StoredErased),
    cleared: z.record(SessionId, Time),
    closed: z.optional(z.array(z.object({ at: Time, sessions: z.array(z.string()) }))),
  }),
);

export function upgradeManifest(old: z.infer<typeof OldManifest>, log: FactLog): SnapshotManifest {
  const held = (scope: Scope): Fact[] => log.facts(`"scope":"${scope}"`);
  const facts = [
    ...fromOldRules(old.rules, 'repo', held('repo')),
    ...fromOldDecisions(old.decisions, held('repo')),
    ...fromOldWithdrawals(old.withdrawals, held('work')),
    ...Object.entries(old.cleared).map(([id, at]) => oldRetraction('cleared', at, [id])),
    ...(old.closed ?? []).map(({ at, sessions }) => oldRetraction('closed', at, sessions)),
  ];
  return { facts, erased: old.erased };
}

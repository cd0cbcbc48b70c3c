import * as z from 'zod/mini';
import { Time } from '../session/records.ts';
import type { Withdrawal } from '../session/tombstones.ts';
import { matchWithdrawals } from '../session/tombstones.ts';
import type { IsWithdrawn } from '../session/withdrawn.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import type { LogCache } from './mirrored-log.ts';
import { MirroredLog } from './mirrored-log.ts';
import type { Override } from './overrides.ts';
import { overrideLog } from './overrides.ts';
import { type Project, repositoryFolder } from './project.ts';

const Stored = lazySchema(() => z.object({ at: Time, hashes: z.array(z.string()) }));

const cache: LogCache<Withdrawal> = new Map();

/** What `forget` has withdrawn, for all the repository's work trees. */
export const withdrawalLog = (project: Project): MirroredLog<Withdrawal> =>
  new MirroredLog(project, 'withdrawn.jsonl', repositoryFolder(project.repositoryKey), Stored, cache);

let built: { withdrawals: Withdrawal[]; overrides: Override[]; isWithdrawn: IsWithdrawn } | undefined;

export function readWithdrawals(project: Project): IsWithdrawn {
  const withdrawals = withdrawalLog(project).read();
  const overrides = overrideLog(project).read();
  if (built?.withdrawals !== withdrawals || built.overrides !== overrides) {
    const worded = overrides.filter((override) => override.type === 'forget');
    built = { withdrawals, overrides, isWithdrawn: matchWithdrawals(withdrawals, worded) };
  }
  return built.isWithdrawn;
}

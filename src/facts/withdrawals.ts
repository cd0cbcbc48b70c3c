import * as z from 'zod/mini';
import { Time } from '../journal/records.ts';
import { type Project, repositoryFolder } from '../store/project.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import type { LogCache } from './mirrored-log.ts';
import { MirroredLog } from './mirrored-log.ts';
import type { Override } from './overrides.ts';
import { overrideLog } from './overrides.ts';
import type { Withdrawal } from './tombstones.ts';
import { matchWithdrawals } from './tombstones.ts';
import type { IsWithdrawn } from './withdrawn.ts';

const Stored = lazySchema(() => z.object({ at: Time, hashes: z.array(z.string()) }));

const hashesIn = (raw: string): Set<string> => new Set(raw.match(/[0-9a-z]{14}/g));

const cache: LogCache<Withdrawal> = new Map();

/** What `forget` has withdrawn, for all the repository's work trees. */
export const withdrawalLog = (project: Project): MirroredLog<Withdrawal> =>
  new MirroredLog(project, 'withdrawn.jsonl', repositoryFolder(project.repositoryKey), Stored, cache);

/** Without the first release's withdrawals, which hide other wordings too. */
export function readHashedWithdrawals(project: Project): IsWithdrawn {
  const log = withdrawalLog(project);
  return matchWithdrawals(hashesIn(log.rawText()), () => log.read(), []);
}

let built: { raw: string; overrides: Override[]; isWithdrawn: IsWithdrawn } | undefined;

export function readWithdrawals(project: Project): IsWithdrawn {
  const log = withdrawalLog(project);
  const raw = log.rawText();
  const overrides = overrideLog(project).read();
  if (built?.raw !== raw || built.overrides !== overrides) {
    const worded = overrides.filter((override) => override.type === 'forget');
    built = {
      raw,
      overrides,
      isWithdrawn: matchWithdrawals(hashesIn(raw), () => log.read(), worded),
    };
  }
  return built.isWithdrawn;
}

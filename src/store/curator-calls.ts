import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { hasCode } from '../errors.ts';
import { maybeText, Time } from '../journal/records.ts';
import { tryStat } from '../system/files.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { userFolder } from '../system/user-folders.ts';
import { DAY, MINUTE } from '../text/time.ts';
import { Folder } from './folder.ts';
import { encode } from './format.ts';

// One ledger and one lock for all projects, since the quota is the person's.
const LEDGER = 'calls.jsonl';
const LOCK = 'running';
/** A call is ended after two minutes, so an older lock was left by a crash. */
const STALE = 3 * MINUTE;
const LARGEST = 64 * 1024;

const Call = lazySchema(() =>
  z.object({
    at: Time,
    session: z.string(),
    /** The time of the session's last message then. */
    until: Time,
    characters: z.number(),
    problem: maybeText,
  }),
);
export type CuratorCall = z.infer<typeof Call>;

const folder = (): Folder => new Folder(join(userFolder(), 'curator'));

/** The calls, oldest first. Each is written before it is made, and again if it fails. */
export const listCalls = (): CuratorCall[] => [
  ...new Map(
    folder()
      .readLines(LEDGER, Call)
      .map((call) => [call.at, call]),
  ).values(),
];

export const callsToday = (): CuratorCall[] => listCalls().filter(({ at }) => Date.now() - at < DAY);

/** Only for the holder of the lock. */
export function recordCall(call: CuratorCall): void {
  if ((tryStat(folder().pathOf(LEDGER))?.size ?? 0) > LARGEST)
    folder().writeText(
      LEDGER,
      listCalls()
        .filter(({ at }) => Date.now() - at < 7 * DAY)
        .map(encode)
        .join('\n'),
    );
  folder().append(LEDGER, [encode(call)]);
}

export const isCuratorRunning = (): boolean => Date.now() - (tryStat(folder().pathOf(LOCK))?.mtimeMs ?? 0) < STALE;

/** Runs `work` unless another run is under way, and says whether it did. */
export async function withCuratorLock(work: () => Promise<void>): Promise<boolean> {
  if (folder().has(LOCK) && !isCuratorRunning()) folder().remove(LOCK);
  try {
    writeFileSync(folder().writable(LOCK), '', { flag: 'wx' });
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
  const unlock = (): void => folder().remove(LOCK);
  process.once('exit', unlock);
  try {
    await work();
  } finally {
    process.off('exit', unlock);
    unlock();
  }
  return true;
}

// Where a thread's files are. They lie in year/month/day folders, as rollout-<time>-<thread>[_<rollout>].jsonl[.zst].

import { basename, dirname, join, resolve } from 'node:path';
import type * as Zstd from 'fzstd';
import { listFolder, readRange, tryStat, withFile } from '../../system/files.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { DAY } from '../../text/time.ts';
import { plainCopy } from '../plain-copy.ts';
import { employerOf, readMeta } from './header.ts';

const NAME = /^rollout-(\d{4}-\d\d-\d\d)T[\d-]{8}-([^_]+)(?:_(.+))?\.jsonl(?:\.zst)?$/;
/** A header names its parent before its long instructions. */
const PARENT_REACH = 8192;

export const codexFolder = (): string => resolve(process.env.CODEX_HOME || join(homeFolder(), '.codex'));

export function parseName(file: string): { day: string; thread: string; rollout: string } | undefined {
  const [, day, thread, rollout = thread] = NAME.exec(basename(file)) ?? [];
  return day && thread && rollout ? { day, thread, rollout } : undefined;
}

export const isCompressed = (file: string): boolean => file.endsWith('.zst');

function decompress(bytes: Buffer): Uint8Array {
  // Loaded on use, since it builds its tables as it loads.
  const zstd: typeof Zstd = require('fzstd');
  return zstd.decompress(bytes);
}

/** Codex may compress a log that has been idle for a week. */
export const plainRollout = (file: string): string => (isCompressed(file) ? plainCopy(file, decompress) : file);

const listings = new Map<string, { names: string[]; until: number }>();

/** An import asks for each folder once per log, so the listing of a quiet one is kept for a second. */
function namesIn(folder: string): string[] {
  const now = Date.now();
  const known = listings.get(folder);
  if (known && known.until > now) return known.names;
  const names = listFolder(folder).sort().reverse();
  if (now - (tryStat(folder)?.mtimeMs ?? now) > 60_000) listings.set(folder, { names, until: now + 1000 });
  return names;
}

/** Newest first. Folders before the date `since` are passed over. */
export function* logsUnder(
  folder: string,
  isWanted: (name: string) => boolean = () => true,
  since: string[] = [],
): Generator<string> {
  const [first = '', ...rest] = since;
  for (const name of namesIn(folder)) {
    if (name.startsWith('rollout-')) {
      if (/\.jsonl(?:\.zst)?$/.test(name) && isWanted(name.replace(/\.zst$/, ''))) yield join(folder, name);
    } else if (/^\d+$/.test(name) && name >= first)
      yield* logsUnder(join(folder, name), isWanted, name === first ? rest : []);
  }
}

const treeOf = (log: string): string => dirname(log).replace(/[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/, '');

/** The files of this log's thread, oldest first. Each revert begins another. */
export function rolloutsOf(log: string): string[] {
  const name = parseName(log);
  if (!name) return [log];
  const isFirst = name.rollout === name.thread;
  const isLater = (other: string): boolean => other.includes(`${name.thread}_`);
  const later = [...logsUnder(treeOf(log), isLater, isFirst ? name.day.split('-') : [])].reverse();
  if (isFirst) return [log, ...later];
  const [first] = logsUnder(treeOf(log), (other) => other.endsWith(`${name.thread}.jsonl`));
  return [...(first ? [first] : []), ...(later.length ? later : [log])];
}

/** Another log of the same Codex home, by its file's name. */
export function findBeside(log: string, name: string): string | undefined {
  const [found] = logsUnder(treeOf(log), (other) => other === name);
  return found;
}

const headOf = (file: string): Buffer | undefined =>
  tryStat(file)?.isFile() ? withFile(plainRollout(file), (fd) => readRange(fd, 0, PARENT_REACH)) : undefined;

/** A quick look, which may miss one. */
export const looksLikeSubagent = (file: string): boolean => Boolean(headOf(file)?.includes('"source":{"subagent"'));

/** The logs of the agents that this thread spawned, and of those that they did. */
export function subagentsOf(log: string): string[] {
  const files = rolloutsOf(log);
  const name = parseName(files[0] ?? log);
  if (!name) return [];
  const writtenAt = tryStat(files.at(-1) ?? log)?.mtimeMs ?? 0;
  // Names have the local date.
  const lastDay = new Date(writtenAt + DAY).toISOString().slice(0, 10);
  const isOfItsTime = (other: string): boolean => {
    const { day = '', thread } = parseName(other) ?? {};
    return thread !== name.thread && (day === name.day || (day > name.day && day <= lastDay));
  };
  const family = [name.thread];
  return [...logsUnder(treeOf(log), isOfItsTime, name.day.split('-'))].reverse().filter((file) => {
    const head = headOf(file);
    const meta = family.some((id) => head?.includes(id)) ? readMeta(plainRollout(file)) : undefined;
    if (!meta || !family.includes(employerOf(meta) ?? '')) return false;
    family.push(meta.id);
    return true;
  });
}

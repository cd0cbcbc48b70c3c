// Some logs are not files of JSON lines as they lie on disk. They are read from a copy that is.

import { writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure, messageOf } from '../errors.ts';
import { makeScratch } from '../store/scratch.ts';
import { readBytes, remove, tryStat } from '../system/files.ts';

/** More than the files of any one thread. */
const MOST_COPIES = 32;
const copies = new Map<string, string>();

function discard(keys: string[]): void {
  for (const key of keys) {
    const copy = copies.get(key);
    if (copy) remove(dirname(copy));
    copies.delete(key);
  }
}

/** A private file with what `unpack` makes of `log`, named as `log` is up to `.json`. It goes when this process ends. */
export function plainCopy(log: string, unpack: (bytes: Buffer) => Uint8Array | string): string {
  const stats = tryStat(log);
  if (!stats) return log;
  const key = `${log} ${stats.size} ${stats.mtimeMs}`;
  const known = copies.get(key);
  if (known) return known;
  let plain: Uint8Array | string;
  try {
    plain = unpack(readBytes(log) ?? Buffer.alloc(0));
  } catch (cause) {
    throw new Failure(`${log} cannot be unpacked: ${messageOf(cause)}`, { cause });
  }
  if (!copies.size) process.once('exit', () => discard([...copies.keys()]));
  discard([...copies.keys()].slice(0, -MOST_COPIES));
  const copy = join(makeScratch(), basename(log).replace(/\.json.*$/, '.jsonl'));
  copies.set(key, copy);
  writeFileSync(copy, plain);
  return copy;
}

// `node launch.cjs <bundle> [flags]` runs a hook's bundle from V8's code cache, since compiling it anew would take as
// long as its work does. Node has a compile cache of its own only from version 22.

import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { isSwitchedOff } from '../system/enabled.ts';
import { DAMAGED_EXIT } from '../system/exit-codes.ts';

/** Functions are compiled when first called, so the cache is written again on each of its first uses. */
const EARLY_USES = 3;
/** After V8's data come a count of uses, and a checksum of the source and all that precedes it. */
const TRAILER = 5;

/** V8 trusts cached data: it runs damaged bytes, and of the source it checks only the length. */
const checksum = (source: Buffer, content: Buffer): number => crc32(content, crc32(source));

function readCache(file: string, source: Buffer): { data: Buffer; uses: number } | undefined {
  try {
    const stored = readFileSync(file);
    if (stored.readUInt32LE(stored.length - 4) !== checksum(source, stored.subarray(0, -4))) return undefined;
    return { data: stored.subarray(0, -TRAILER), uses: stored.readUInt8(stored.length - TRAILER) };
  } catch {
    // It is not there yet, is cut short, or was made by a run under sudo.
    return undefined;
  }
}

function writeCache(file: string, source: Buffer, data: Buffer, uses: number): void {
  const stored = Buffer.concat([data, Buffer.of(uses, 0, 0, 0, 0)]);
  stored.writeUInt32LE(checksum(source, stored.subarray(0, -4)), stored.length - 4);
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, stored);
    renameSync(temporary, file);
  } catch {
    // Without a cache a hook is only slower.
    rmSync(temporary, { force: true });
  }
}

function runBundle(bundle: string): void {
  const file = `${bundle}.cache`;
  const source = readFileSync(bundle);
  const cache = readCache(file, source);
  const script = new Script(source.toString(), { filename: bundle, cachedData: cache?.data });
  const uses = script.cachedDataRejected ? 0 : (cache?.uses ?? 0);
  if (uses < EARLY_USES) process.on('exit', () => writeCache(file, source, script.createCachedData(), uses + 1));
  // A bundle needs only Node's own modules.
  Reflect.set(globalThis, 'require', process.getBuiltinModule);
  script.runInThisContext();
}

export function launch(): void {
  if (isSwitchedOff()) return;
  process.argv.splice(1, 1);
  try {
    runBundle(process.argv[1] ?? '');
  } catch {
    process.exitCode = DAMAGED_EXIT;
  }
}

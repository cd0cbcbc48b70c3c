// `node launch.cjs <entry file> [flags]` runs a hook with the hooks' bundle taken from V8's code cache, since compiling
// it anew would take as long as the hook's work. Node has a compile cache of its own only from version 22.

import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

/** The exports of a CommonJS file, and the script that they came from. */
function load(
  path: string,
  source: Buffer,
  require: (name: string) => unknown,
  cachedData?: Buffer,
): [unknown, Script] {
  const script = new Script(`(function (module, require) {${source}\n})`, { filename: path, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, require);
  return [module.exports, script];
}

/** Each hook has a cache of its own, which holds only the functions that it calls. */
function loadBundle(path: string, cacheFile: string): unknown {
  const source = readFileSync(path);
  const cache = readCache(cacheFile, source);
  // The bundle needs only Node's own modules.
  const [exports, script] = load(path, source, process.getBuiltinModule, cache?.data);
  const uses = script.cachedDataRejected ? 0 : (cache?.uses ?? 0);
  if (uses < EARLY_USES) process.on('exit', () => writeCache(cacheFile, source, script.createCachedData(), uses + 1));
  return exports;
}

export function launch(): void {
  if (isSwitchedOff()) return;
  process.argv.splice(1, 1);
  try {
    const entry = process.argv[1] ?? '';
    load(entry, readFileSync(entry), (name) => loadBundle(join(dirname(entry), name), `${entry}.cache`));
  } catch {
    process.exitCode = DAMAGED_EXIT;
  }
}

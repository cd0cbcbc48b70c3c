// Runs a hook's bundle from V8's code cache: `node launch.cjs <bundle> [flags]`. Compiling it anew would take as long as
// its work does. Node has its own compile cache only from version 22.
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { isSwitchedOff } from '../src/operations/hooks/switch.ts';
import { tuneForShortRun } from '../src/system/engine.ts';

/** Functions are compiled when first called, so the cache is written again on each of its first uses. */
const EARLY_USES = 3;

if (isSwitchedOff()) process.exit();
tuneForShortRun();

process.argv.splice(1, 1);
const [, bundle = ''] = process.argv;
const file = `${bundle}.cache`;
// V8 checks its own version, but of the source only the length.
const stamp = Buffer.from(String(statSync(bundle).mtimeMs));

const stored = statSync(file, { throwIfNoEntry: false }) && readFileSync(file);
const isCurrent = stored?.subarray(1, stamp.length + 1).equals(stamp);
const script = new Script(`(function (require) {${readFileSync(bundle, 'utf8')}\n})`, {
  filename: bundle,
  cachedData: isCurrent ? stored?.subarray(stamp.length + 1) : undefined,
});

const uses = isCurrent && !script.cachedDataRejected ? (stored?.[0] ?? 0) : 0;
if (uses < EARLY_USES) {
  process.on('exit', () => {
    const temporary = `${file}.${process.pid}.tmp`;
    try {
      // Flushed first, since V8 would run whatever a power cut left in it.
      const content = Buffer.concat([Buffer.of(uses + 1), stamp, script.createCachedData()]);
      writeFileSync(temporary, content, { flush: true });
      renameSync(temporary, file);
    } catch {
      // Without a cache the hook is only slower.
      rmSync(temporary, { force: true });
    }
  });
}
script.runInThisContext()(require);

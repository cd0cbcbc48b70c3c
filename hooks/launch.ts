// Runs a hook's bundle from V8's code cache: `node launch.cjs <bundle> [flags]`. Compiling it anew would take as long as
// its work does. Node has its own compile cache only from version 22.
import { isSwitchedOff } from '../src/operations/hooks/switch.ts';
import { isTriedNode, TRIED_MARK, tuneForShortRun } from '../src/system/engine.ts';

const { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } = process.getBuiltinModule('node:fs');
const { Script } = process.getBuiltinModule('node:vm');

/** Functions are compiled when first called, so the cache is written again on each of its first uses. */
const EARLY_USES = 3;

/** Without what is kept here a hook is only slower. */
function keep(file: string, content: Buffer): void {
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    // Flushed first, since V8 would run whatever a power cut left in a cache.
    writeFileSync(temporary, content, { flush: true });
    renameSync(temporary, file);
  } catch {
    rmSync(temporary, { force: true });
  }
}

function recall(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    // It is not there yet, or a run under sudo made it.
    return undefined;
  }
}

function run(bundle: string): void {
  const file = `${bundle}.cache`;
  // V8 checks its own version, but of the source only the length. The stamp comes last, or V8 would copy to align.
  const stamp = Buffer.from(String(statSync(bundle).mtimeMs));
  const stored = recall(file);
  const isCurrent = stored?.subarray(-stamp.length - 1, -1).equals(stamp);
  const script = new Script(readFileSync(bundle).toString(), {
    filename: bundle,
    cachedData: isCurrent ? stored?.subarray(0, -stamp.length - 1) : undefined,
  });
  const uses = isCurrent && !script.cachedDataRejected ? (stored?.at(-1) ?? 0) : 0;
  if (uses < EARLY_USES)
    process.on('exit', () => keep(file, Buffer.concat([script.createCachedData(), stamp, Buffer.of(uses + 1)])));
  // A bundle needs only Node's own modules.
  Reflect.set(globalThis, 'require', process.getBuiltinModule);
  script.runInThisContext();
}

if (isSwitchedOff()) process.exit();
process.argv.splice(1, 1);
try {
  if (!process.execArgv.length) {
    // Every session begins with a hook that has no flags, so an upgraded Node is noticed before Stop meets it.
    const mark = `${__dirname}/${TRIED_MARK}`;
    if (!isTriedNode()) rmSync(mark, { force: true });
    else if (!existsSync(mark)) keep(mark, Buffer.alloc(0));
    tuneForShortRun();
  }
  run(process.argv[1] ?? '');
} catch {
  console.log('{"systemMessage":"session-continuity: its files are damaged. Install it again."}');
}

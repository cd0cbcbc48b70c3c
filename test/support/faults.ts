import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const OPERATIONS =
  `openSync readSync writeSync readFileSync writeFileSync appendFileSync fsyncSync fstatSync statSync lstatSync
  readdirSync mkdirSync renameSync rmSync`.split(/\s+/);
const CODES = ['EIO', 'ENOSPC', 'EACCES', 'EMFILE'];

/** Git's answers so far. The repository stays the same in all runs, and asking again would take most of their time. */
const answers = new Map();

/**
 * Runs `work` with its `nth` file operation or git call failing. If `dies`, all later ones fail too, as after a kill,
 * and a write leaves a part of its text. Returns how many there were.
 */
export function withFault({ nth, dies = false, seed = 0, writesOnly = false }, work) {
  let [count, depth] = [0, 0];
  const fails = () => ++count === nth || (dies && count > nth);
  const originals = OPERATIONS.map((name) => [name, fs[name]]);
  for (const [name, original] of originals) {
    fs[name] = (...args) => {
      const isFailing = depth === 0 && (!writesOnly || /write|append|mkdir|rename|rm/.test(name)) && fails();
      depth++;
      try {
        // No power is cut here, and waiting for the disk would only slow the run.
        if (!isFailing) return name === 'fsyncSync' ? undefined : original(...args);
        if (count === nth && name === 'writeFileSync')
          original(args[0], args[1].slice(0, seed % (args[1].length + 1)), args[2]);
        throw Object.assign(new Error(`${name} failed`), { code: CODES[(seed + nth) % CODES.length], errno: -1 });
      } finally {
        depth--;
      }
    };
  }
  const { spawnSync } = childProcess;
  childProcess.spawnSync = (program, args, options) => {
    if (!writesOnly && fails())
      return (seed + nth) % 2
        ? { status: 128, signal: null, stdout: '', stderr: 'fatal' }
        : { status: null, signal: 'SIGKILL' };
    const key = JSON.stringify([args, options.cwd]);
    if (!answers.has(key)) answers.set(key, spawnSync(program, args, { ...options, timeout: undefined }));
    return answers.get(key);
  };
  syncBuiltinESMExports();
  try {
    work();
  } finally {
    Object.assign(fs, Object.fromEntries(originals));
    childProcess.spawnSync = spawnSync;
    syncBuiltinESMExports();
  }
  return count;
}

/** Runs `work` with each file operation seeming to take `milliseconds`, and returns how long they took together. */
export function withSlowDisk(milliseconds, work) {
  let [waited, depth] = [0, 0];
  const { now } = Date;
  Date.now = () => now() + Math.min(waited, 1000);
  const originals = OPERATIONS.map((name) => [name, fs[name]]);
  for (const [name, original] of originals) {
    fs[name] = (...args) => {
      if (depth++ === 0) waited += milliseconds;
      try {
        return original(...args);
      } finally {
        depth--;
      }
    };
  }
  syncBuiltinESMExports();
  try {
    work();
  } finally {
    Object.assign(fs, Object.fromEntries(originals));
    Date.now = now;
    syncBuiltinESMExports();
  }
  return waited;
}

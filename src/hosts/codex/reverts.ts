// A revert leaves the thread's file as it is, and begins another whose header says how much history stands.

import { tryStat, withFile } from '../../system/files.ts';
import { readLines } from '../../system/lines.ts';
import type { Carry } from '../rows.ts';
import { readRow } from './adapter.ts';
import { readMeta } from './header.ts';
import { isPrompt } from './person.ts';
import { parseName } from './rollouts.ts';

/** How many bytes of each earlier file stood when the last of `files` began. */
function standingBefore(files: string[]): Map<string, number> {
  const base = readMeta(files.at(-1) ?? '')?.history_base;
  const index = files.slice(0, -1).findIndex((file) => parseName(file)?.rollout === base?.thread_id);
  const file = files[index];
  if (!file) return new Map();
  return standingBefore(files.slice(0, index + 1)).set(file, base?.end_byte_offset ?? tryStat(file)?.size ?? 0);
}

function countPrompts(file: string, from: number, to: number): number {
  const carry: Carry = new Map();
  let prompts = 0;
  withFile(file, (fd, { size }) => {
    for (const { bytes } of readLines(fd, from, Math.min(to, size))) {
      const events = readRow(bytes, carry, () => undefined);
      if (Array.isArray(events)) prompts += events.filter(isPrompt).length;
    }
  });
  return prompts;
}

/** How many prompts were withdrawn by the revert that began the last of a thread's `files`. */
export function countReverted(files: string[]): number {
  const earlier = files.slice(0, -1);
  const stood = standingBefore(earlier).set(earlier.at(-1) ?? '', Number.POSITIVE_INFINITY);
  const stands = standingBefore(files);
  return [...stood].reduce((sum, [file, end]) => sum + countPrompts(file, stands.get(file) ?? 0, end), 0);
}

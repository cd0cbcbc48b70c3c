import { writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { HookName } from '../hosts/host.ts';
import { isSwitchedOff } from '../system/enabled.ts';
import { handleHook } from './handle.ts';
import { readInput } from './stdin.ts';

let hasPrinted = false;

function exit(output: string): never {
  try {
    // The time limit can strike after the reply has gone out.
    if (output && !hasPrinted) {
      hasPrinted = true;
      writeSync(1, output);
    }
  } finally {
    process.exit(0);
  }
}

/** Reads stdin, runs one hook, prints its reply and exits 0, whatever happens. */
export function runHook(name: HookName): void {
  if (isSwitchedOff()) return;
  // Only an error's message is ever shown, and every look at a missing file makes one.
  Error.stackTraceLimit = 0;

  const launcher = join(dirname(process.argv[1] ?? ''), '../bin/session-continuity');
  const startedAt = Date.now() - process.uptime() * 1000;
  readInput((stdin) => exit(handleHook(name, { stdin, flags: process.argv.slice(2), launcher, startedAt }, exit)));
}

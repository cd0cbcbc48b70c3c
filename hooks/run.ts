import { writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Hook, handleHook } from '../src/operations/hooks/handle.ts';
import { isSwitchedOff } from '../src/operations/hooks/switch.ts';
import { useBindings } from '../src/system/bindings.ts';
import { readInput } from './input.ts';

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

/** Reads stdin, runs one operation, prints its reply and exits 0, whatever happens. */
export function runHook(hook: Hook): void {
  if (isSwitchedOff()) return;
  // Only an error's message is ever shown, and every look at a missing file makes one.
  Error.stackTraceLimit = 0;
  useBindings();
  const launcher = join(dirname(process.argv[1] ?? ''), '../bin/session-continuity');
  readInput((input) => handleHook(hook, input, process.argv.slice(2), launcher, exit));
}

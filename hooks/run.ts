import { writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Hook, handleHook } from '../src/operations/hooks/handle.ts';
import { isSwitchedOff } from '../src/operations/hooks/switch.ts';

const STDIN_WAIT = 700;
const LARGEST_INPUT = 32 << 20;

/** Reads stdin, runs one operation, prints its reply and exits 0, whatever happens. */
export function runHook(hook: Hook): void {
  if (isSwitchedOff()) return;
  const chunks: Buffer[] = [];
  let size = 0;
  const finish = (): void => {
    try {
      const launcher = join(dirname(process.argv[1] ?? ''), '../bin/session-continuity');
      const output = handleHook(hook, Buffer.concat(chunks).toString(), process.argv.slice(2), launcher);
      if (output) writeSync(1, output);
    } finally {
      process.exit(0);
    }
  };
  // A caller may leave stdin open, so what has arrived by then has to do.
  setTimeout(finish, STDIN_WAIT);
  process.on('uncaughtException', finish);
  process.stdin.on('end', finish).on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > LARGEST_INPUT) finish();
    chunks.push(chunk);
  });
}

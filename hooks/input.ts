import { readSync } from 'node:fs';
import { unblockStdin } from '../src/system/bindings.ts';

const STDIN_WAIT = 700;
const LARGEST_INPUT = 32 << 20;
const CHUNK = 64 << 10;

/** Calls `use` with stdin. A caller may leave it open, so what has arrived after a short wait has to do. */
export function readInput(use: (input: string) => never): void {
  const chunks: Buffer[] = [];
  let size = 0;
  const finish = (): never => use(Buffer.concat(chunks).toString());
  const add = (chunk: Buffer): void => {
    size += chunk.length;
    if (!chunk.length || size > LARGEST_INPUT) finish();
    chunks.push(chunk);
  };
  try {
    // The host has nearly always sent everything by the time that Node has started.
    const isUnblocked = unblockStdin();
    while (isUnblocked) {
      const buffer = Buffer.allocUnsafe(CHUNK);
      add(buffer.subarray(0, readSync(0, buffer)));
    }
  } catch {
    // More may come, and only a stream can wait for it with a limit.
  }
  setTimeout(finish, STDIN_WAIT);
  process.on('uncaughtException', finish);
  process.stdin.on('end', finish).on('data', add);
}

import { createInterface } from 'node:readline/promises';
import { Failure } from '../errors.ts';
import type { Streams } from './terminal.ts';

/** Asks on a terminal. Anywhere else, and on any answer but yes, it fails with `outcome`. */
export async function confirm(streams: Streams, question: string, outcome: string): Promise<void> {
  if (!streams.stdin.isTTY) throw new Failure(`${question} Add --yes to confirm; ${outcome}.`);
  const terminal = createInterface({ input: streams.stdin, output: streams.stderr });
  const answer = await terminal.question(`${question} [y/N] `).finally(() => terminal.close());
  if (!/^y(?:es)?$/i.test(answer.trim())) throw new Failure(`Not confirmed; ${outcome}.`);
}

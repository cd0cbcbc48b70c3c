import { createInterface } from 'node:readline/promises';
import type { Readable, Writable } from 'node:stream';
import type { Terminal } from '../commands/define.ts';
import { Failure, UsageError } from '../errors.ts';

type Stream<S> = S & { isTTY?: boolean };

/** The streams that a command is given. The process itself is one. */
export interface Streams {
  stdin: Stream<Readable>;
  stdout: Stream<Writable>;
  stderr: Stream<Writable>;
}

const LARGEST_INPUT = 16 << 20;

async function readStdin(streams: Streams): Promise<string> {
  if (streams.stdin.isTTY) throw new UsageError('This command reads from stdin. Pipe the text into it.');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of streams.stdin) {
    size += chunk.length;
    if (size > LARGEST_INPUT) throw new Failure('The input is larger than the limit of 16 MB.');
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Asks on a terminal. Anywhere else, and on any answer but yes, it fails with `outcome`. */
async function confirm(streams: Streams, question: string, outcome: string): Promise<void> {
  if (!streams.stdin.isTTY) throw new Failure(`${question} Add --yes to confirm; ${outcome}.`);
  const terminal = createInterface({ input: streams.stdin, output: streams.stderr });
  const answer = await terminal.question(`${question} [y/N] `).finally(() => terminal.close());
  if (!/^y(?:es)?$/i.test(answer.trim())) throw new Failure(`Not confirmed; ${outcome}.`);
}

export function terminalOn(streams: Streams): Terminal {
  let shown = '';
  return {
    readInput: () => readStdin(streams),
    confirm: (question, outcome) => confirm(streams, question, outcome),
    tell: (line) => streams.stderr.write(`${line}\n`),
    showProgress(line) {
      if (streams.stderr.isTTY && line !== shown) streams.stderr.write(`\r\x1b[K${line}`);
      shown = line;
    },
  };
}

import { createInterface } from 'node:readline';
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

function ask({ stdin, stderr }: Streams, question: string, byDefault: boolean): Promise<boolean> {
  // The input may have ended at an earlier question.
  if (stdin.readableEnded) return Promise.resolve(false);
  const terminal = createInterface({ input: stdin, output: stderr });
  return new Promise((resolve) => {
    terminal.once('close', () => resolve(false));
    terminal.question(`${question} ${byDefault ? '[Y/n]' : '[y/N]'} `, (answer) => {
      resolve(answer.trim() ? /^y(?:es)?$/i.test(answer.trim()) : byDefault);
      terminal.close();
    });
  });
}

/** Asks on a terminal. Anywhere else, and on any answer but yes, it fails with `outcome`. */
async function confirm(streams: Streams, question: string, outcome: string): Promise<void> {
  if (!streams.stdin.isTTY) throw new Failure(`${question} Add --yes to confirm; ${outcome}.`);
  if (!(await ask(streams, question, false))) throw new Failure(`Not confirmed; ${outcome}.`);
}

export function terminalOn(streams: Streams): Terminal {
  let shown = '';
  return {
    isInteractive: Boolean(streams.stdin.isTTY && streams.stderr.isTTY),
    ask: (question, byDefault) => ask(streams, question, byDefault),
    readInput: () => readStdin(streams),
    confirm: (question, outcome) => confirm(streams, question, outcome),
    tell: (line) => streams.stderr.write(`${line}\n`),
    showProgress(line) {
      if (streams.stderr.isTTY && line !== shown) streams.stderr.write(`\r\x1b[K${line}`);
      shown = line;
    },
  };
}

import { Failure, UsageError } from '../errors.ts';
import type { Streams } from './terminal.ts';

const LARGEST_INPUT = 16 << 20;

export async function readStdin(streams: Streams): Promise<string> {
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

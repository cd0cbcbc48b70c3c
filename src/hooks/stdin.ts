const STDIN_WAIT = 700;
const LARGEST_INPUT = 32 << 20;

/** Calls `use` with stdin. A caller may leave it open, so what has arrived after a short wait has to do. */
export function readInput(use: (input: string) => never): void {
  const chunks: Buffer[] = [];
  let size = 0;
  const finish = (): never => use(Buffer.concat(chunks).toString());
  setTimeout(finish, STDIN_WAIT);
  process.on('uncaughtException', finish);
  process.stdin.on('end', finish).on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > LARGEST_INPUT) finish();
    chunks.push(chunk);
  });
}

import type { Readable, Writable } from 'node:stream';

type Stream<S> = S & { isTTY?: boolean };

/** The streams that a command is given. The process itself is one. */
export interface Streams {
  stdin: Stream<Readable>;
  stdout: Stream<Writable>;
  stderr: Stream<Writable>;
}

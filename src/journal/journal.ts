import { closeSync, fstatSync, openSync } from 'node:fs';
import * as z from 'zod/mini';
import { decode } from '../store/format.ts';
import { OldEvent } from '../store/migrations/events.ts';
import { ifPresent } from '../system/files.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { readLines } from '../system/lines.ts';
import { Cursor, follows } from './cursor.ts';
import { SessionEvent } from './events.ts';

export const Batch = lazySchema(() =>
  z.object({ cursor: z.optional(Cursor), events: z.array(z.union([SessionEvent, OldEvent])) }),
);
export type Batch = z.infer<typeof Batch>;

export const journalName = (id: string): string => `sessions/${id}/journal.jsonl`;

/** Moves the cursors past a batch, unless an earlier batch has covered its part of the log. The first writer wins. */
export function accept(cursors: Map<string, Cursor>, { cursor }: Batch): boolean {
  if (!cursor) return true;
  if (!follows(cursor, cursors.get(cursor.log))) return false;
  cursors.set(cursor.log, cursor);
  return true;
}

/** The records between two offsets of a journal. A damaged one has no batch. */
export function* readJournal(
  path: string,
  from = 0,
  until = Number.POSITIVE_INFINITY,
): Generator<{ batch?: Batch; end: number }> {
  const fd = ifPresent(() => openSync(path, 'r'));
  if (fd === undefined) return;
  try {
    for (const { bytes, end } of readLines(fd, from, Math.min(until, fstatSync(fd).size)))
      yield { batch: decode(Batch, bytes, path), end };
  } finally {
    closeSync(fd);
  }
}

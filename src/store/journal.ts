import { closeSync, fstatSync, openSync } from 'node:fs';
import * as z from 'zod/mini';
import { Carry } from '../hosts/host.ts';
import { SessionEvent } from '../session/events.ts';
import { ifPresent } from '../system/files.ts';
import { readLines } from '../system/lines.ts';
import { later } from '../text/later.ts';
import { decode } from './format.ts';

/** The bytes of a host's log that a batch covers, and what is needed to read on from there. */
export const Cursor = later(() =>
  z.object({
    /** `main`, or a subagent's file name. */
    log: z.string(),
    /** Rises when the log was truncated or replaced, and is read again from its start. */
    epoch: z.number(),
    from: z.number(),
    to: z.number(),
    /** A hash of the log's first bytes and of those before `to`. */
    mark: z.string(),
    /** Up to here, a replaced log may repeat what the journal has. */
    repeatsUntil: z.optional(z.number()),
    carry: Carry,
  }),
);
export type Cursor = z.infer<typeof Cursor>;

export const Batch = later(() => z.object({ cursor: z.optional(Cursor), events: z.array(SessionEvent) }));
export type Batch = z.infer<typeof Batch>;

export const journalName = (id: string): string => `sessions/${id}/journal.jsonl`;

/** Moves the cursors past a batch, unless an earlier batch has covered its bytes. The first writer wins. */
export function accept(cursors: Map<string, Cursor>, { cursor }: Batch): boolean {
  if (!cursor) return true;
  const known = cursors.get(cursor.log);
  if (known && (cursor.epoch < known.epoch || (cursor.epoch === known.epoch && cursor.from < known.to))) return false;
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

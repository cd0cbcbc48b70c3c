// Reads a thread's files as one log. Positions run on from one file to the next.

import { basename } from 'node:path';
import * as z from 'zod/mini';
import type { Cursor } from '../../journal/cursor.ts';
import { tryStat } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { parseTime } from '../../text/time.ts';
import { cursorAtStart } from '../jsonl.ts';
import type { Chunk, ReadRequest } from '../log.ts';
import { readMeta } from './header.ts';
import { countReverted } from './reverts.ts';
import { rewindEvents } from './turns.ts';

/** Reads the last of `files`, in that file's own offsets. */
export type ReadFile = (files: string[], request: ReadRequest) => Chunk | undefined;

/** The file that a cursor is in, and the position of that file's first byte. */
const Place = lazySchema(() => z.object({ file: z.string(), base: z.number() }));
const Carried = lazySchema(() => z.object({ carry: z.record(z.string(), z.string()) }));

export const sizeOf = (files: string[]): number => files.reduce((sum, file) => sum + (tryStat(file)?.size ?? 0), 0);

const shifted = (cursor: Cursor, by: number): Cursor => ({ ...cursor, from: cursor.from + by, to: cursor.to + by });

function locate(files: string[], request: ReadRequest, read: ReadFile): { index: number; base: number } {
  const { cursor, floor } = request;
  const upTo = (index: number): string[] => files.slice(0, index + 1);
  const place = tryParse(Place, cursor);
  const named = files.findIndex((file) => basename(file) === place?.file);
  if (place && named >= 0) return { index: named, base: place.base };
  if (files.length === 1) return { index: 0, base: 0 };
  // The cursors of earlier releases name no file.
  const fits = (_: string, index: number): boolean =>
    (read(upTo(index), request)?.cursor ?? cursor)?.epoch === cursor?.epoch;
  const fitting = cursor && !place ? files.findIndex(fits) : -1;
  if (fitting >= 0) return { index: fitting, base: 0 };
  const index = files.findIndex((_, i) => i === files.length - 1 || sizeOf(upTo(i)) >= floor);
  return { index, base: sizeOf(files.slice(0, index)) };
}

/** The first chunk of a revert's file, led by what the revert withdrew. */
function readRevert(files: string[], request: ReadRequest, read: ReadFile): Chunk | undefined {
  const meta = readMeta(files.at(-1) ?? '');
  if (!meta) return undefined;
  const carry = new Map(Object.entries(tryParse(Carried, request.cursor)?.carry ?? {}));
  const rewind = rewindEvents(countReverted(files), 'prompts', parseTime(meta.timestamp), carry);
  const cursor = cursorAtStart(request.part, request.cursor?.epoch ?? 0, carry);
  const chunk = read(files, { ...request, cursor, floor: 0 });
  return chunk && { ...chunk, events: [...rewind, ...chunk.events] };
}

export function readThread(files: string[], request: ReadRequest, read: ReadFile): Chunk | undefined {
  let { index, base } = locate(files, request, read);
  const cursor = request.cursor && shifted(request.cursor, -base);
  let chunk = read(files.slice(0, index + 1), { ...request, cursor, floor: Math.max(0, request.floor - base) });
  if (!chunk && index + 1 < files.length) {
    base += sizeOf(files.slice(index, ++index));
    chunk = readRevert(files.slice(0, index + 1), request, read);
  }
  if (!chunk) return undefined;
  return {
    ...chunk,
    cursor: { ...shifted(chunk.cursor, base), file: basename(files[index] ?? ''), base },
    remaining: chunk.remaining + sizeOf(files.slice(index + 1)),
    // A thread that is read again repeats its later files too.
    mayRepeat: chunk.mayRepeat || (index > 0 && chunk.cursor.epoch > 0),
  };
}

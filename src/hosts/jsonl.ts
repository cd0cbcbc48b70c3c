import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Cursor } from '../journal/cursor.ts';
import type { SessionEvent } from '../journal/events.ts';
import { MEGABYTE, readRange, tryStat, withFile } from '../system/files.ts';
import { parseJson, tryParse } from '../system/json.ts';
import { readLines } from '../system/lines.ts';
import { shortHash } from '../text/words.ts';
import type { Chunk, LogHeader, LogReader, LogUsage, ReadRequest } from './log.ts';
import { MAIN_LOG } from './log.ts';
import { type LookBack, lookBackIn } from './look-back.ts';
import { PROMPTS } from './rewinds.ts';
import type { Carry, RowResult } from './rows.ts';

const HASHED_BYTES = 256;
const CHUNK_EVENTS = 400;
const CHUNK_TEXT = 200_000;
const CHUNK_BYTES = 8 * MEGABYTE;
const TAIL = 2 * MEGABYTE;
const NEXT_ROW_REACH = 4096;
const LARGE_OUTPUT = 20_000;
/** The header is nearly always within the first, which keeps a search through many logs cheap. */
const HEADER_REACH = { quick: MEGABYTE / 16, thorough: 64 * MEGABYTE };

/** The signs of a full context that one row gives. */
export interface Usage {
  tokens?: number;
  window?: number;
  model?: string;
  cwd?: string;
  outputSize?: number;
  compacted?: boolean;
}

/** Where a row stands. */
export interface Surroundings {
  isSubagentLog: boolean;
  lookBack: LookBack;
  /** The row after this one, if it has been written. */
  next(): unknown;
}

/** What a host whose logs are files of JSON lines has to say about them. */
export interface JsonlFormat extends Pick<LogReader, 'list' | 'listAll' | 'find'> {
  readRow(line: Buffer, carry: Carry, around: Surroundings): RowResult;
  readHeader(row: unknown, log: string): LogHeader | undefined;
  readUsage(row: unknown): Usage | undefined;
  /** The token count at which this host compacts, or runs out. */
  tokenLimit(usage: Usage): number | undefined;
  /** For a host that keeps some logs in another form: a file of JSON lines with the same rows. */
  plainCopy?(log: string): string;
  /** For a host that logs its subagents apart: their folder, and their files in it. */
  subagents?: { folder(log: string): string; list(folder: string): string[] };
}

/** What this reader keeps in a cursor, whose `from` and `to` are byte offsets. */
const Bookmark = z.object({
  /** A hash of the file's first bytes and of those before `to`. */
  mark: z.string(),
  /** Up to here, a replaced file may repeat what was read before. */
  repeatsUntil: z.optional(z.number()),
  carry: z.record(z.string(), z.string()),
});

interface Start {
  epoch: number;
  from: number;
  repeatsUntil?: number;
  carry: Record<string, string>;
}

const hashBefore = (fd: number, to: number): string =>
  shortHash(
    readRange(fd, 0, Math.min(to, HASHED_BYTES)).toString('latin1') +
      readRange(fd, Math.max(0, to - HASHED_BYTES), to).toString('latin1'),
    7,
  );

/** A cursor before a file's first byte, for a log that goes on in another file. */
export const cursorAtStart = (log: string, epoch: number, carry: Carry): Cursor => ({
  log,
  epoch,
  from: 0,
  to: 0,
  mark: shortHash('', 7),
  carry: Object.fromEntries(carry),
});

/** The cursor's end, or the floor again if the bytes before that end are not what they were. */
function findStart(fd: number, size: number, { cursor, floor }: ReadRequest): Start {
  if (!cursor) return { epoch: 0, from: floor, carry: {} };
  const bookmark = tryParse(Bookmark, cursor);
  if (bookmark && cursor.to <= size && bookmark.mark === hashBefore(fd, cursor.to))
    return { ...bookmark, epoch: cursor.epoch, from: cursor.to };
  // A host may rewind by cutting its log short. What it took back is then known only from before.
  const prompts = bookmark?.carry[PROMPTS];
  return { epoch: cursor.epoch + 1, from: floor, repeatsUntil: size, carry: prompts ? { [PROMPTS]: prompts } : {} };
}

function readChunk(
  format: JsonlFormat,
  file: string,
  fd: number,
  size: number,
  request: ReadRequest,
): Chunk | undefined {
  const start = findStart(fd, size, request);
  const from = request.tailOnly ? Math.max(start.from, size - TAIL) : start.from;
  const carry = new Map(Object.entries(start.carry));
  const events: SessionEvent[] = [];
  const rows = { knownRows: 0, unknownRows: 0 };
  let to = from;
  let text = 0;
  let remaining = 0;
  const around: Surroundings = {
    isSubagentLog: request.part !== MAIN_LOG,
    lookBack: (id, pick) => lookBackIn([file], to)(id, pick),
    next() {
      for (const { bytes } of readLines(fd, to, Math.min(size, to + NEXT_ROW_REACH))) return parseJson(bytes);
      return undefined;
    },
  };
  for (const { bytes, end } of readLines(fd, from, size)) {
    to = end;
    const row = bytes.length > 1 ? format.readRow(bytes, carry, around) : 'ignored';
    if (row === 'unknown') rows.unknownRows++;
    else if (row !== 'ignored') {
      rows.knownRows++;
      events.push(...row);
      for (const event of row) text += 'text' in event ? (event.text?.length ?? 0) : 0;
    }
    if (events.length >= CHUNK_EVENTS || text >= CHUNK_TEXT || to - from >= CHUNK_BYTES) {
      remaining = size - to;
      break;
    }
  }
  if (to === from) return undefined;
  const cursor = { log: request.part, ...start, from, to, mark: hashBefore(fd, to), carry: Object.fromEntries(carry) };
  return { events, cursor, remaining, mayRepeat: from < (start.repeatsUntil ?? 0), ...rows };
}

function measureLog(format: JsonlFormat, log: string, reach: number, window?: number): LogUsage {
  const result: LogUsage = { logBytes: 0, largeOutputs: 0, compacted: false };
  let usage: Usage = {};
  withFile(log, (fd, { size }) => {
    result.logBytes = size;
    for (const { bytes } of readLines(fd, Math.max(0, size - reach), size)) {
      const row = format.readUsage(parseJson(bytes));
      if (row?.compacted) {
        Object.assign(result, { compacted: true, largeOutputs: 0 });
        usage = { ...usage, tokens: row.tokens };
      } else if (row?.tokens !== undefined) usage = row;
      if ((row?.outputSize ?? 0) >= LARGE_OUTPUT) result.largeOutputs++;
    }
  });
  return { ...result, tokens: usage.tokens, limit: format.tokenLimit({ window, ...usage }) };
}

/** A reader for logs that are append-only files of JSON lines, named by their paths. */
export function jsonlReader(format: JsonlFormat): LogReader {
  const { subagents, list, listAll, find, plainCopy = (log: string) => log } = format;
  const pathOf = (log: string, part: string): string =>
    part === MAIN_LOG || !subagents ? plainCopy(log) : join(subagents.folder(log), part);
  return {
    list,
    listAll,
    find,
    read(log, request) {
      const file = pathOf(log, request.part);
      return withFile(file, (fd, { size }) => readChunk(format, file, fd, size, request));
    },
    measure: (log, reach, window) => measureLog(format, plainCopy(log), reach, window),

    changedParts: (log, cursors) =>
      (subagents?.list(subagents.folder(log)) ?? []).filter(
        (part) => tryStat(pathOf(log, part))?.size !== cursors.get(part)?.to,
      ),

    header: (log, thorough) =>
      withFile(plainCopy(log), (fd, { size }) => {
        for (const { bytes } of readLines(fd, 0, Math.min(size, HEADER_REACH[thorough ? 'thorough' : 'quick']))) {
          const header = format.readHeader(parseJson(bytes), log);
          if (header) return header;
        }
        return undefined;
      }),

    stat(log) {
      const stats = tryStat(log);
      return (
        stats && { end: tryStat(plainCopy(log))?.size ?? 0, createdAt: stats.birthtimeMs, writtenAt: stats.mtimeMs }
      );
    },
  };
}

/** Rows as a log's text, each stamped with the present time. */
export const toJsonl = (rows: object[]): string =>
  rows.map((row) => `${JSON.stringify({ timestamp: new Date().toISOString(), ...row })}\n`).join('');

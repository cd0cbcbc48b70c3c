import { readSync } from 'node:fs';
import { MEGABYTE, readRange } from './files.ts';
import { parseJson } from './json.ts';

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const CHUNK = MEGABYTE;
const LONGEST_LINE = 64 * MEGABYTE;
const LONGEST_CONDENSED = 4 * MEGABYTE;
const STRING_END_KEPT = 48 * 1024;

export interface Line {
  /** Valid until the next line is read. Empty for a line past the limits. */
  bytes: Buffer;
  /** The offset at which reading goes on. */
  end: number;
}

/** Zero bytes left by a power cut end a line, so they cost only the record that they overwrote. */
function readChunk(fd: number, buffer: Buffer, from: number, to: number): Buffer {
  const chunk = buffer.subarray(0, readSync(fd, buffer, 0, Math.min(buffer.length, to - from), from));
  const zero = chunk.indexOf(0);
  if (zero >= 0) for (let i = zero; i < chunk.length; i++) chunk[i] ||= NEWLINE;
  return chunk;
}

function endOfLongLine(fd: number, buffer: Buffer, from: number, size: number): number | undefined {
  for (let at = from; at < size; at += CHUNK) {
    if (at - from >= LONGEST_LINE) return at;
    const newline = readChunk(fd, buffer, at, size).indexOf(NEWLINE);
    if (newline >= 0) return at + newline;
  }
  return undefined;
}

/** The byte ranges of the long JSON strings in a line. */
function longStrings(fd: number, buffer: Buffer, from: number, to: number): [number, number][] {
  const found: [number, number][] = [];
  let opened = -1;
  let i = 0;
  for (let at = from; at < to; at += CHUNK, i -= CHUNK) {
    const chunk = readChunk(fd, buffer, at, to);
    for (; i < chunk.length; i++) {
      const byte = chunk[i];
      if (byte === BACKSLASH) i++;
      else if (byte === QUOTE) {
        if (opened >= 0 && at + i - opened > 2 * STRING_END_KEPT) found.push([opened, at + i]);
        opened = opened < 0 ? at + i + 1 : -1;
      }
    }
  }
  return found;
}

/** A huge JSON line without the middles of its long strings. A cut at a space splits no escape and no secret. */
function condense(fd: number, buffer: Buffer, from: number, to: number): Buffer {
  if (to - from >= LONGEST_LINE) return Buffer.alloc(0);
  const strings = longStrings(fd, buffer, from, to);
  if (strings.reduce((size, [start, end]) => size - (end - start - 2 * STRING_END_KEPT), to - from) > LONGEST_CONDENSED)
    return Buffer.alloc(0);
  const parts: Buffer[] = [];
  let at = from;
  for (const [start, end] of strings) {
    const head = readRange(fd, start, start + STRING_END_KEPT);
    const tail = readRange(fd, end - STRING_END_KEPT, end);
    const space = tail.indexOf(SPACE);
    parts.push(readRange(fd, at, start), head.subarray(0, head.lastIndexOf(SPACE) + 1), Buffer.from('…'));
    at = space < 0 ? end : end - tail.length + space;
  }
  return Buffer.concat([...parts, readRange(fd, at, to)]);
}

function* linesThrough(buffer: Buffer, fd: number, from: number, size: number): Generator<Line> {
  let at = from;
  while (at < size) {
    const chunk = readChunk(fd, buffer, at, size);
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const bytes = chunk.subarray(start, end);
      for (start = end + 1; chunk[start] === NEWLINE; ) start++;
      if (bytes.length > 1 || start === chunk.length) yield { bytes, end: at + start };
    }
    if (start > 0) at += start;
    else if (chunk.length < CHUNK) {
      if (typeof parseJson(chunk) === 'object') yield { bytes: chunk, end: at + chunk.length };
      return;
    } else {
      const end = endOfLongLine(fd, buffer, at, size);
      if (end === undefined) return;
      yield { bytes: condense(fd, buffer, at, end), end };
      at = end;
    }
  }
}

// A long log is read in many batches, and a new buffer for each would pile up until the next collection.
const spare: Buffer[] = [];

/** The lines of a JSONL file between two offsets, in bounded memory. A half-written last line is left for later. */
export function* readLines(fd: number, from: number, size: number): Generator<Line> {
  const buffer = spare.pop() ?? Buffer.allocUnsafe(CHUNK);
  try {
    yield* linesThrough(buffer, fd, from, size);
  } finally {
    spare.push(buffer);
  }
}

import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findHost } from '../../src/hosts/registry.ts';
import type { SessionEvent } from '../../src/journal/events.ts';
import { withoutRewound } from '../../src/journal/rewind.ts';

/** A log's events as the journal would have them: each once, and without the turns that were taken back. */
export function eventsIn(host: string, log: string): SessionEvent[] {
  const reader = findHost(host).logs;
  const events = [];
  for (const part of ['main', ...reader.changedParts(log, new Map())]) {
    const read = (cursor) => reader.read(log, { part, cursor, floor: 0, tailOnly: false });
    for (let chunk = read(undefined); chunk; chunk = read(chunk.cursor)) events.push(...chunk.events);
  }
  const unique = events.filter(({ row }, i) => !row || events.findIndex((other) => other.row === row) === i);
  return [...withoutRewound(() => unique)];
}

export function eventsOf(host: string, rows: object[]): SessionEvent[] {
  const log = join(mkdtempSync(join(tmpdir(), 'log-')), 'log.jsonl');
  writeFileSync(log, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return eventsIn(host, log);
}

export const textsOf = (events: SessionEvent[], type = 'person'): string[] =>
  events.filter((event) => event.type === type).map(({ text }) => text);

import * as z from 'zod/mini';
import { isFact } from '../facts/fact.ts';
import type { Session } from '../journal/session.ts';
import { factLog } from '../store/store.ts';
import { readRange, tryCaching, withFile } from '../system/files.ts';
import { parseJson, tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import type { Row } from '../work/session-index.ts';
import { memberId } from '../work/state.ts';
import { type SearchEntry, sessionEntries } from './entries.ts';
import { buildIndex } from './inverted-index.ts';
import { passagesOf } from './passages.ts';

// A cache beside each journal: a line with a stamp and two sizes, the index, and then the passages, one on each line.
// A search reads only the index, and the passages of those sessions that it shows.

/** Raise this when the terms, the passages or the index's form change. */
const VERSION = 4;

/** Changes with all that a session's passages are made from: its journal, what was withdrawn, and its saved notes. */
function stampOf({ project, id }: Session, { size, part }: Row): string {
  const log = factLog(project);
  const parts = Array.from({ length: part + 1 }, (_, each) => memberId({ id, part: each }));
  const notes = log.ofSessions(parts).filter((entry) => isFact(entry) && !log.hides(entry));
  return `${VERSION} ${size} ${log.withdrawalStamp} ${notes.length}`;
}

const StoredPassage = lazySchema(() =>
  z.object({
    text: z.string(),
    source: z.string(),
    at: z.number(),
    turn: z.number(),
    workTree: z.optional(z.string()),
  }),
);

function readPart(session: Session, row: Row, part: 'index' | 'passages'): string {
  const name = `sessions/${session.id}/search.txt`;
  const stamp = stampOf(session, row);
  const cached = withFile(session.folder.pathOf(name), (fd, { size }) => {
    const [header = '', found, index, passages] = /^(.*) (\d+) (\d+)\n/.exec(readRange(fd, 0, 100).toString()) ?? [];
    const middle = header.length + Number(index);
    if (found !== stamp || middle + Number(passages) !== size) return undefined;
    return (part === 'index' ? readRange(fd, header.length, middle) : readRange(fd, middle, size)).toString();
  });
  if (cached !== undefined) return cached;
  const all = passagesOf(sessionEntries(session.copy().load()));
  const index = buildIndex(all);
  const passages = all
    .map(({ text, source, at, turn, workTree }) => JSON.stringify({ text, source, at, turn, workTree }))
    .join('\n');
  const header = `${stamp} ${Buffer.byteLength(index)} ${Buffer.byteLength(passages)}\n`;
  tryCaching(() => session.folder.writeText(name, header + index + passages));
  return { index, passages }[part];
}

/** A session, or one thing that is written down. */
export interface Searchable {
  index(): string;
  passage(number: number): SearchEntry | undefined;
}

export const fromCache = (session: Session, row: Row): Searchable => ({
  index: () => readPart(session, row, 'index'),
  passage(number) {
    const stored = tryParse(StoredPassage, parseJson(readPart(session, row, 'passages').split('\n')[number] ?? ''));
    return stored && { ...stored, session: session.id };
  },
});

export function fromEntries(entries: SearchEntry[]): Searchable {
  const passages = passagesOf(entries);
  return { index: () => buildIndex(passages), passage: (number) => passages[number] };
}

import { journalName } from '../journal/journal.ts';
import type { Session } from '../journal/session.ts';
import { factLog } from '../store/store.ts';
import { MEGABYTE, readBytes, tryCaching, tryStat } from '../system/files.ts';
import type { SearchEntry } from './entries.ts';
import { sessionEntries } from './entries.ts';
import { passagesIn } from './passages.ts';
import { indexLine } from './ranking.ts';

/** Raise this when the terms or the passages change. */
const INDEX = 3;

export const searchIndexName = (id: string): string => `sessions/${id}/search.txt`;

export interface EntryPassage {
  entry: SearchEntry;
  /** Which part of the entry it is. An item is always one part. */
  text: string;
}

export const passagesOfEntries = (entries: SearchEntry[]): EntryPassage[] =>
  entries.flatMap((entry) => (entry.isItem ? [entry.text] : passagesIn(entry.text)).map((text) => ({ entry, text })));

/** A line for each passage. Labels such as "saved rule" can be searched for too. */
export const indexOf = (passages: EntryPassage[]): string =>
  passages
    .map(({ text, entry: { source, at, deliberate = false, branch = '' } }) =>
      indexLine(
        `${text} ${source.startsWith('the ') ? '' : source}`,
        { at, deliberate, branch },
        /command|edit/.test(source),
      ),
    )
    .join('');

/** A stored session's index. It is a cache beside the journal, and only proposes passages: their text comes from the journal. */
export function readSearchIndex(session: Session): string {
  const { folder, id } = session;
  const stamp = `${INDEX} ${tryStat(folder.pathOf(journalName(id)))?.size} ${factLog(session.project).withdrawalStamp}\n`;
  const cached = readBytes(folder.pathOf(searchIndexName(id)), 256 * MEGABYTE)?.toString();
  if (cached?.startsWith(stamp)) return cached.slice(stamp.length);
  const index = indexOf(passagesOfEntries(sessionEntries(session.copy().load())));
  tryCaching(() => folder.writeText(searchIndexName(id), stamp + index));
  return index;
}

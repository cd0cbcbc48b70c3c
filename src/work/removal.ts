import { keepPicks } from '../briefing/curator/curation.ts';
import type { Entry } from '../facts/fact.ts';
import { isFact, type Retraction } from '../facts/fact.ts';
import { isClearedWith } from '../facts/learned.ts';
import { decodeEntry } from '../facts/log.ts';
import { Batch, journalName } from '../journal/journal.ts';
import { decode, encode } from '../store/format.ts';
import type { StoredEvent } from '../store/migrations/events.ts';
import { keepCopies } from '../store/migrations/events.ts';
import { removeOutputs } from '../store/outputs.ts';
import { listSiblings } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { rewriteLines } from '../store/rewrite.ts';
import { openStore } from '../store/store.ts';
import type { AreaFolder } from '../store/stored-files.ts';
import { findFiles, isSessionFile, memoryOf, removeFiles } from '../store/stored-files.ts';
import { listPieces } from './pieces.ts';
import { closeIndex, openIndex } from './session-index.ts';
import { stateCacheName } from './state-cache.ts';

/** Takes these sessions' words out of other journals: the curator's picks, and what an earlier release had copied. */
function removeQuotes(project: Project, ids: Set<string>): void {
  const without = (line: string): string => {
    const sources = Array.from(line.matchAll(/"(?:from|session)":"([^"]+)"/g), ([, id = '']) => id);
    const batch = sources.some((id) => ids.has(id)) ? decode(Batch, line, 'A journal') : undefined;
    const events = batch?.events.map((event): StoredEvent => {
      if (event.type === 'inherit' || event.type === 'copy') return keepCopies(event, (from) => !ids.has(from));
      const curation =
        event.type === 'curation' && keepPicks(event.curation, (quote) => (ids.has(quote.session) ? undefined : quote));
      return curation ? { ...event, curation } : event;
    });
    return batch ? encode({ ...batch, events }) : line;
  };
  const index = openIndex(project);
  const pieces = listPieces(project).filter(({ sessions }) => sessions.some((id) => ids.has(id)));
  // A session that has since left the piece may still hold an old copy.
  const quoters = index.rows.filter((row) => row.works.length || pieces.some((piece) => piece.has(row.member)));
  for (const { id, place } of quoters.filter(({ size, id }) => size && !ids.has(id)))
    for (const folder of [index.sessionOf({ id, place }).folder, openStore(project).folder]) {
      if (!folder.has(journalName(id)) || !rewriteLines(folder.pathOf(journalName(id)), without)) continue;
      folder.remove(stateCacheName(id));
      folder.remove(`sessions/${id}/search.txt`);
    }
}

/** Deletes sessions' files wherever in the repository they lie, with all that was derived from them. */
export function removeSessions(project: Project, ids: string[]): void {
  removeQuotes(project, new Set(ids));
  const trees = [project, ...listSiblings(project)];
  const repository: AreaFolder = { area: 'repository', folder: openStore(project).folder };
  // The index goes first: without the sessions, nothing would show that its lines quote them.
  const { file } = openIndex(project);
  for (const key of file.keys()) if (key.startsWith('work ') || ids.includes(key)) file.delete(key);
  file.save();
  removeFiles(repository, ({ name }) => name.startsWith('work/'));
  removeOutputs(project, repository.folder);
  for (const id of ids) for (const place of [repository, ...trees.map(memoryOf)]) removeFiles(place, isSessionFile, id);
  closeIndex(project);
}

/** Overwrites cleared facts in every copy of the log, and the first release's withdrawals that hold a cleared tree's words. */
export function blankCleared(project: Project, clearing: Retraction): void {
  const { of, tree } = clearing;
  const { folder, facts } = openStore(project);
  const keys = new Set(of);
  const isCleared = (entry: Entry | undefined): boolean =>
    entry !== undefined &&
    (isFact(entry)
      ? keys.has(entry.key) || isClearedWith(entry, clearing)
      : entry.text !== undefined && entry.tree === tree);
  const places: AreaFolder[] = [...[project, ...listSiblings(project)].map(memoryOf), { area: 'repository', folder }];
  for (const { path } of places.flatMap((place) => findFiles(place, ({ text }) => text === 'facts')))
    rewriteLines(path, (line) => (isCleared(decodeEntry(line, path)) ? '' : line));
  facts.reload();
}

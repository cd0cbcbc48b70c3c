// How a snapshot's content is stored. It is parsed, redacted again and bounded, and no path in it is opened.

import { utimesSync } from 'node:fs';
import * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import { listClearings } from '../facts/clearings.ts';
import type { Entry } from '../facts/fact.ts';
import { type Fact, isFact, mapEntryText, type Retraction } from '../facts/fact.ts';
import { isClearedWith } from '../facts/learned.ts';
import type { EventOf } from '../journal/events.ts';
import { type Batch, journalName } from '../journal/journal.ts';
import { cleanText } from '../journal/sanitize.ts';
import { Session } from '../journal/session.ts';
import { decode, encode } from '../store/format.ts';
import type { StoredEvent } from '../store/migrations/events.ts';
import { mapStoredText } from '../store/migrations/events.ts';
import { OldManifest, upgradeManifest } from '../store/migrations/manifest.ts';
import { importedFolder, listSiblings } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { factLog, openStore } from '../store/store.ts';
import { isSessionFile, memoryOf, removeFiles } from '../store/stored-files.ts';
import { inline } from '../text/plain.ts';
import { DAY } from '../text/time.ts';
import { persist } from '../work/persist.ts';
import { blankCleared, removeSessions } from '../work/removal.ts';
import { openIndex } from '../work/session-index.ts';
import { splitMemberId } from '../work/state.ts';
import { MANIFEST, SNAPSHOT_FORMAT, SnapshotManifest, type SnapshotSession } from './snapshot.ts';

export function parseSnapshotFile<T>(schema: z.ZodMiniType<T>, path: string, text: string): T {
  const parsed = decode(schema, text, `Its ${inline(path, 80)}`, SNAPSHOT_FORMAT);
  if (parsed === undefined) throw new Failure(`Its snapshot is damaged: ${inline(path, 80)} cannot be read.`);
  return parsed;
}

export function parseManifest(project: Project, text: string): SnapshotManifest {
  const given = parseSnapshotFile(z.union([SnapshotManifest, OldManifest]), MANIFEST, text);
  return 'facts' in given ? given : upgradeManifest(given, factLog(project));
}

/** The facts and retractions that the log lacks, but for those that were cleared here. */
export function freshEntries(project: Project, { facts }: SnapshotManifest): Entry[] {
  const log = factLog(project);
  const clearings = listClearings(log);
  const isCleared = (fact: Fact): boolean =>
    clearings.some((clearing) => isClearedWith(fact, clearing)) ||
    log.naming(fact.key).some(({ reason }) => reason === 'cleared') ||
    clearings.some(({ of, isLocal }) => isLocal && of.includes(splitMemberId(fact.session ?? '').id));
  return log.lacks(facts).filter((entry) => !isFact(entry) || (entry.scope !== 'user' && !isCleared(entry)));
}

/** A day's leeway keeps the order of what a machine with a fast clock saved, and no more. */
const notFarAhead = (at: number): number => (at > Date.now() + DAY ? Date.now() : at);

/** Stores entries as coming from `machine`, or with none as this one's own. Returns how many rules and decisions are new. */
export function takeEntries(
  project: Project,
  entries: Entry[],
  machine?: string,
): { rules: number; decisions: number } {
  const log = factLog(project);
  const trees = [project, ...listSiblings(project)].map(({ tree }) => tree);
  const taken = entries.map((given): Entry => {
    const entry = {
      ...mapEntryText(given, (text) => cleanText(project.redact, text, 'item')),
      at: notFarAhead(given.at),
      machine,
    };
    const tree = entry.tree && !trees.includes(entry.tree) ? project.tree : entry.tree;
    if (isFact(entry)) return { ...entry, tree };
    // Only this machine's own `clear` says anything about its hosts' logs.
    return {
      ...entry,
      tree: entry.reason === 'done' ? tree : undefined,
      logs: undefined,
      began: undefined,
      text: undefined,
    };
  });
  log.add(taken);
  const clearings = taken.filter((entry): entry is Retraction => !isFact(entry) && entry.reason === 'cleared');
  for (const each of clearings) blankCleared(project, each);
  const cleared = openIndex(project).sessions.filter(
    (row) => row.machine && clearings.some(({ of }) => of.includes(row.id)),
  );
  if (cleared.length)
    removeSessions(
      project,
      cleared.map(({ id }) => id),
    );
  const standing = taken.filter(isFact).filter((fact) => fact.scope === 'repo' && log.stands(fact));
  return {
    rules: new Set(standing.filter(({ kind }) => kind === 'rule').map(({ text }) => text)).size,
    decisions: standing.filter(({ pinned }) => pinned).length,
  };
}

export const lastActive = (events: StoredEvent[]): number =>
  events.reduce((latest, { at, type }) => (type === 'end' ? latest : Math.max(latest, at)), 0);

/** A session's events as they are stored here, under this project's root. */
export function incomingEvents(project: Project, given: SnapshotSession): [EventOf<'open'>, ...StoredEvent[]] {
  const { source, roots, folder, headless, events } = given;
  const isInProject = folder.split(/[\\/]/).every((part) => part && !/^\.\.?$|:/.test(part));
  const cleaned = events
    .filter(({ type }) => type !== 'open' && type !== 'pulled')
    .map((event) => ({
      ...mapStoredText(event, (text, kind) => cleanText(project.redact, text, kind)),
      at: Math.min(event.at, Date.now()),
    }));
  const all = [...new Set([project.root, ...roots])];
  return [{ type: 'open', at: 0, source, roots: all, folder: isInProject ? folder : '', headless }, ...cleaned];
}

/** Replaces a session's journal, and what derives from it. */
export function writeJournal(project: Project, id: string, imported: boolean, batches: Batch[]): void {
  const folder = imported ? importedFolder(project) : project.memory;
  project.register();
  removeFiles(memoryOf(project), (file) => isSessionFile(file) && file.role === 'cache', id);
  // A linked work tree's copy is only ever appended to, so it has to begin again.
  project.tryInUserFolder(() =>
    removeFiles({ area: 'repository', folder: openStore(project).folder }, isSessionFile, id),
  );
  folder.writeText(journalName(id), batches.map((batch) => `${encode(batch)}\n`).join(''));
  const session = new Session(project, id, 'write', folder).load();
  if (imported) session.flush();
  else persist(session);
  const seconds = lastActive(batches.flatMap(({ events }) => events)) / 1000;
  utimesSync(folder.pathOf(journalName(id)), seconds, seconds);
}

import { utimesSync } from 'node:fs';
import type * as z from 'zod/mini';
import { Failure } from '../../errors.ts';
import { persist } from '../../journal/catch-up.ts';
import type { EventOf, SessionEvent } from '../../journal/events.ts';
import { type Batch, journalName } from '../../journal/journal.ts';
import { Session } from '../../journal/session.ts';
import { searchIndexName } from '../../search/index-file.ts';
import { importedIn } from '../../store/archive.ts';
import { decode, encode } from '../../store/format.ts';
import type { Project } from '../../store/project.ts';
import type { SnapshotSession } from '../../sync/snapshot.ts';
import { eventsToTravel } from '../../sync/travel.ts';
import { DAY } from '../../text/time.ts';
import { snapshotName } from '../../work/state-cache.ts';
import { cleanJson, removedIn } from './connect.ts';

// How a session in a snapshot becomes a journal.

/** The same value, redacted and bounded as anything is that we store. */
export function cleaned<T extends object>(project: Project, schema: z.ZodMiniType<T>, value: T): T {
  const parsed = decode(schema, cleanJson(project, value), 'A snapshot');
  if (!parsed) throw new Failure('Its snapshot is damaged: a field is not what its name says.');
  return parsed;
}

export const lastActive = (events: SessionEvent[]): number =>
  events.reduce((latest, { at, type }) => (type === 'end' ? latest : Math.max(latest, at)), 0);

export const hasExpired = ({ settings }: Project, events: SessionEvent[]): boolean =>
  !lastActive(events) || Date.now() - lastActive(events) > settings.retentionDays * DAY;

/** A session's events without what was withdrawn or cleared here. */
export function eventsToKeep(project: Project, id: string, events: SessionEvent[]): SessionEvent[] {
  const removed = removedIn(project);
  return eventsToTravel(events, removed).filter(({ at }) => !removed.isDropped({ from: id, at }));
}

/** Puts the session under this project's root. */
export function openEventFor(project: Project, { source, roots, folder, headless }: SnapshotSession): EventOf<'open'> {
  const isInProject = folder.split(/[\\/]/).every((part) => part && !/^\.\.?$|:/.test(part));
  const all = [...new Set([project.root, ...roots])];
  return { type: 'open', at: 0, source, roots: all, folder: isInProject ? folder : '', headless };
}

/** Replaces a session's journal, and what derives from it. */
export function writeJournal(project: Project, id: string, imported: boolean, batches: Batch[]): void {
  const folder = imported ? importedIn(project.own) : project.memory;
  project.register();
  folder.remove(snapshotName(id));
  folder.remove(searchIndexName(id));
  // A linked work tree's copy is only ever appended to, so it has to begin again.
  if (!imported) project.tryInUserFolder(() => project.own.remove(`sessions/${id}`));
  folder.writeText(journalName(id), batches.map((batch) => `${encode(batch)}\n`).join(''));
  const session = new Session(project, id, 'write', folder).load();
  if (imported) session.flush();
  else persist(session);
  const seconds = lastActive(batches.flatMap(({ events }) => events)) / 1000;
  utimesSync(folder.pathOf(journalName(id)), seconds, seconds);
}

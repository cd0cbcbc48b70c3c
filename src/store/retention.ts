import { journalName } from '../journal/journal.ts';
import { Session } from '../journal/session.ts';
import { ifAllowed, listFolder, TEMPORARY, tryStat } from '../system/files.ts';
import { DAY, HOUR } from '../text/time.ts';
import { ownFolders } from './archive.ts';
import type { Folder } from './folder.ts';
import { openSessionsFolder } from './open-sessions.ts';
import type { Project } from './project.ts';
import { isOwnSession, removeSession } from './session-index.ts';

const OPEN_SESSION_DAYS = 30;

/** Up to `size` names from a random place on. Each start looks at a few, so none pays for a large store. */
function sample(names: string[], size: number): string[] {
  const from = Math.floor(Math.random() * names.length);
  return [...names.slice(from), ...names.slice(0, from)].slice(0, size);
}

const isOlder = (folder: Folder, name: string, age: number): boolean =>
  Date.now() - (tryStat(folder.pathOf(name))?.mtimeMs ?? Date.now()) > age;

/** Removes sessions past their retention, and what crashes and removed work trees have left behind. */
export function sweep(project: Project, current: string): void {
  const { memory } = project;
  const age = project.settings.retentionDays * DAY;
  for (const id of sample(memory.list('sessions'), 60)) {
    if (id === current || !ifAllowed(() => isOlder(memory, journalName(id), age)) || !isOwnSession(project, id))
      continue;
    // Loading refuses a session from a newer release, which is then left alone.
    new Session(project, id, 'read').load();
    removeSession(project, id);
  }
  for (const folder of ['.', 'recent', ...sample(memory.list('sessions'), 3).map((id) => `sessions/${id}`)]) {
    for (const name of (ifAllowed(() => listFolder(memory.pathOf(folder))) ?? []).filter((entry) =>
      TEMPORARY.test(entry),
    )) {
      const path = folder === '.' ? name : `${folder}/${name}`;
      if (isOlder(memory, path, HOUR) && !project.isTracked(path)) memory.remove(path);
    }
  }
  const entries = openSessionsFolder();
  for (const name of sample(entries.list(), 10))
    if (isOlder(entries, name, OPEN_SESSION_DAYS * DAY)) entries.remove(name);
  // Finding the archives reads the whole list of projects, so only one start in ten does it.
  for (const archive of Math.random() < 0.1 ? ownFolders(project).slice(1) : []) {
    for (const id of sample(archive.list('sessions'), 300))
      if (isOlder(archive, journalName(id), age)) archive.remove(`sessions/${id}`);
  }
}

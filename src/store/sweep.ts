import { posix } from 'node:path';
import { ifAllowed, listFolder, TEMPORARY, tryStat } from '../system/files.ts';
import { DAY, HOUR } from '../text/time.ts';
import { Folder } from './folder.ts';
import { openSessionsFolder } from './open-sessions.ts';
import type { Project } from './project.ts';
import { statusLinesFolder } from './status-lines.ts';

const OPEN_SESSION_DAYS = 30;

/** Up to `size` of a list, from a random place on. Each start looks at a few, so none pays for a large store. */
export function sample<T>(list: T[], size: number): T[] {
  const from = Math.floor(Math.random() * list.length);
  return [...list.slice(from), ...list.slice(0, from)].slice(0, size);
}

const isOlder = (folder: Folder, name: string, age: number): boolean =>
  Date.now() - (tryStat(folder.pathOf(name))?.mtimeMs ?? Date.now()) > age;

/** Removes some of what crashes have left behind. */
export function sweep(project: Project): void {
  const { memory } = project;
  for (const folder of ['.', ...sample(memory.list('sessions'), 1).map((id) => `sessions/${id}`)]) {
    const names = ifAllowed(() => listFolder(memory.pathOf(folder))) ?? [];
    for (const path of names.filter((name) => TEMPORARY.test(name)).map((name) => posix.join(folder, name)))
      if (isOlder(memory, path, HOUR) && !project.isTracked(path)) memory.remove(path);
  }
  for (const folder of [openSessionsFolder(), new Folder(statusLinesFolder())])
    for (const name of sample(folder.list(), 3))
      if (isOlder(folder, name, OPEN_SESSION_DAYS * DAY)) folder.remove(name);
}

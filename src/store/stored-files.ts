import { join, posix } from 'node:path';
import { ifAllowed, listFolder, readRange, TEMPORARY, tryLstat, withFile } from '../system/files.ts';
import type { Folder } from './folder.ts';
import type { Area, StoredFile } from './layout.ts';
import { filesOfArea } from './layout.ts';
import type { Project } from './project.ts';

// Finding and removing the files that the layout names.

/** A folder of one area. A work tree's memory has its project, since git may track files in it. */
export interface AreaFolder {
  area: Area;
  folder: Folder;
  project?: Project;
}

export const memoryOf = (project: Project): AreaFolder => ({ area: 'memory', folder: project.memory, project });

const listIn = (folder: Folder, name: string): string[] =>
  name === '.' || folder.stat(name)?.isDirectory() ? listFolder(folder.pathOf(name)) : [];

function expand(folder: Folder, pattern: string): string[] {
  return pattern.split('/').reduce(
    (parents, part) => {
      const [before = '', after] = part.split('*');
      const namesIn = (parent: string): string[] =>
        after === undefined
          ? [part]
          : listIn(folder, parent).filter((name) => name.startsWith(before) && name.endsWith(after));
      return parents.flatMap((parent) => namesIn(parent).map((name) => posix.join(parent, name)));
    },
    ['.'],
  );
}

const isUntrackedFile = ({ folder, project }: AreaFolder, name: string): boolean =>
  folder.stat(name)?.isFile() === true && !project?.isTracked(name);

export type FoundFile = StoredFile & { path: string };

/** Our files in a folder, each under its own name. One that begins as ours vouches for the damaged ones beside it. */
export function findFiles(place: AreaFolder, wanted: (file: StoredFile) => boolean, under = ''): FoundFile[] {
  const { folder, area } = place;
  const kinds = filesOfArea(area);
  const startOf = (name: string): string =>
    withFile(folder.pathOf(name), (fd) => readRange(fd, 0, 200).toString()) ?? '';
  const isVouchedFor = ({ name: pattern }: StoredFile, name: string): boolean =>
    kinds.some((other) => {
      const beside = `${posix.dirname(name)}/${posix.basename(other.name)}`;
      const isSibling = posix.dirname(other.name) === posix.dirname(pattern);
      return isSibling && isUntrackedFile(place, beside) && other.begins?.test(startOf(beside));
    });
  return kinds.filter(wanted).flatMap((file) =>
    expand(
      folder,
      file.name.replace(/^(?:imported\/)?sessions\/\*/, (all) => (under ? all.replace('*', under) : all)),
    )
      .filter((name) => isUntrackedFile(place, name) && (area !== 'memory' || !file.begins || isVouchedFor(file, name)))
      .map((name) => ({ ...file, name, path: folder.pathOf(name) })),
  );
}

/** Removes what a killed write has left in a folder, and then the folder if that empties it. */
function tidy(place: AreaFolder, name: string): void {
  const { folder, project } = place;
  const leftovers = listIn(folder, name).filter((file) => TEMPORARY.test(file));
  for (const file of leftovers.map((each) => posix.join(name, each)))
    if (isUntrackedFile(place, file)) folder.remove(file);
  if (name === '.') return;
  if (folder.stat(name)?.isDirectory() && !listIn(folder, name).length && !project?.isTracked(name))
    folder.remove(name);
}

/** Removes those of our files that are `wanted`, and the folders that this empties. `session` keeps it to one session's. */
export function removeFiles(place: AreaFolder, wanted: (file: StoredFile) => boolean, session?: string): void {
  for (const { name } of findFiles(place, wanted, session)) place.folder.remove(name);
  const patterns = new Set(
    filesOfArea(place.area)
      .filter(wanted)
      .map(({ name }) => posix.dirname(name)),
  );
  for (const pattern of patterns) {
    const folders = expand(place.folder, session ? pattern.replace('*', session) : pattern);
    for (const name of [...folders, posix.dirname(pattern)]) tidy(place, name);
  }
}

export const isSessionFile = ({ name }: StoredFile): boolean => name.includes('sessions/');

/** The bytes in a folder's files. No link is followed. */
export const sizeOfFolder = (path: string): number =>
  (ifAllowed(() => listFolder(path)) ?? []).reduce((sum, name) => {
    const stats = tryLstat(join(path, name));
    return sum + (stats?.isDirectory() ? sizeOfFolder(join(path, name)) : (stats?.size ?? 0));
  }, 0);

import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf } from '../errors.ts';
import { wasCleared } from '../facts/clearings.ts';
import { isLinkedWorkTree, isSameRepository, listWorkTrees } from '../git/repository.ts';
import { journalName } from '../journal/journal.ts';
import { SessionId } from '../journal/records.ts';
import { ifAllowed, MEGABYTE, readRange, tryStat, withFile } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { Folder } from './folder.ts';
import type { Sources } from './migrations/events.ts';
import { MEMORY, type Project } from './project.ts';
import { factLog, openStore } from './store.ts';

// Where a repository's journals lie.

export interface Place {
  /** `removed` has copies of linked work trees' journals, which count once `git worktree remove` has deleted those. */
  kind: 'tree' | 'removed' | 'imported';
  /** The work tree, if it is one. */
  root?: string;
  folder: Folder;
}

/** The top folders of the repository's other work trees. */
export function siblingRoots({ repository, root }: Project): string[] {
  return repository?.top === root ? listWorkTrees(repository).filter((top) => top !== root) : [];
}

/** The repository's other work trees that are there. */
export const listSiblings = (project: Project): Project[] =>
  siblingRoots(project)
    .filter((top) => ifAllowed(() => tryStat(top)) && isSameRepository(top, project.root))
    .map((top) => project.sibling(top));

/** Imported sessions lie apart, in the user's folder, so that no hook ever takes one for current work. */
export const importedFolder = (project: Project): Folder => openStore(project).folder.within('imported');

export const isImported = ({ folder }: { folder: Folder }): boolean => basename(folder.path) === 'imported';

/** A session that lies in several of these counts in the first. */
export const listPlaces = (project: Project): Place[] => [
  { kind: 'tree', root: project.root, folder: project.memory },
  ...siblingRoots(project).map((root): Place => ({ kind: 'tree', root, folder: new Folder(join(root, MEMORY)) })),
  { kind: 'removed', folder: openStore(project).folder },
  { kind: 'imported', folder: importedFolder(project) },
];

/** Whether a work tree's journal is there, can be read, and did not come with the repository. */
export const isOwnSession = (project: Project, id: string): boolean =>
  Boolean(
    ifAllowed(
      () => project.memory.has(journalName(id)),
      // A session that another user wrote, as `sudo` leaves one, must not cost the others.
      (error) => project.warn(`a session was skipped (${messageOf(error)}). Make it yours with chown.`),
    ),
  ) && !project.isTracked(`sessions/${id}`);

/** Whether a session is stored with another work tree of this repository, which it entered. */
export const isStoredElsewhere = (project: Project, id: string): boolean =>
  listPlaces(project).some(
    ({ kind, root, folder }) => kind !== 'imported' && root !== project.root && folder.has(journalName(id)),
  );

/** Keeps a linked work tree's journal in the user's folder too, since `git worktree remove` deletes ignored files. */
export function mirrorJournal(project: Project, id: string): void {
  if (!project.repository || !isLinkedWorkTree(project.repository)) return;
  const name = journalName(id);
  const { folder } = openStore(project);
  project.tryInUserFolder(() =>
    withFile(project.memory.pathOf(name), (source, { size }) => {
      const copied = tryStat(folder.pathOf(name))?.size ?? 0;
      const flags = constants.O_WRONLY | constants.O_CREAT | (copied > size ? constants.O_TRUNC : 0);
      const copy = openSync(folder.writable(name), flags, 0o600);
      // Writes at fixed offsets, so two processes that copy the same bytes do no harm.
      for (let at = copied > size ? 0 : copied; at < size; at += MEGABYTE) {
        const bytes = readRange(source, at, Math.min(size, at + MEGABYTE));
        writeSync(copy, bytes, 0, bytes.length, at);
      }
      closeSync(copy);
    }),
  );
}

/** For reading the events of an earlier release, which name other sessions. */
export const sourcesIn = (project: Project): Sources => ({
  textOf: (id) =>
    tryParse(SessionId, id) &&
    listPlaces(project)
      .find(({ folder }) => folder.has(journalName(id)))
      ?.folder.readText(journalName(id)),
  wasCleared: (id) => wasCleared(factLog(project), id),
});

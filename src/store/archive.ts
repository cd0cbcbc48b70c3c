import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isLinkedWorkTree, isSameRepository, listWorkTrees } from '../git/repository.ts';
import { journalName } from '../journal/journal.ts';
import { SessionId } from '../journal/records.ts';
import { Session } from '../journal/session.ts';
import { ifAllowed, MEGABYTE, readRange, tryStat, withFile } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { Folder } from './folder.ts';
import { knownProjects, MEMORY, Project } from './project.ts';
import { isOwnSession } from './session-index.ts';

/** Keeps a linked work tree's journal in the user's folder too, since `git worktree remove` deletes ignored files. */
export function mirrorJournal({ project, id }: Session): void {
  if (!project.repository || !isLinkedWorkTree(project.repository)) return;
  const name = journalName(id);
  project.tryInUserFolder(() =>
    withFile(project.memory.pathOf(name), (source, { size }) => {
      const copied = tryStat(project.own.pathOf(name))?.size ?? 0;
      const copy = openSync(
        project.own.writable(name),
        constants.O_WRONLY | constants.O_CREAT | (copied > size ? constants.O_TRUNC : 0),
        0o600,
      );
      // Writes at fixed offsets, so two processes that copy the same bytes do no harm.
      for (let at = copied > size ? 0 : copied; at < size; at += MEGABYTE) {
        const bytes = readRange(source, at, Math.min(size, at + MEGABYTE));
        writeSync(copy, bytes, 0, bytes.length, at);
      }
      closeSync(copy);
    }),
  );
}

/** The folders that hold sessions of this repository's removed work trees, and this one's own copies. */
export const listArchives = (project: Project): Folder[] =>
  knownProjects()
    .filter(({ root, repository }) => repository === project.repositoryKey && (root === project.root || !tryStat(root)))
    .map(({ own }) => own);

/** The repository's other work trees that have memory. One with none may still have been briefed on the others' work. */
export function listSiblings(project: Project, evenWithoutMemory = false): Project[] {
  const { repository, root } = project;
  if (repository?.top !== root) return [];
  return listWorkTrees(repository)
    .filter(
      (top) =>
        top !== root &&
        ifAllowed(() => tryStat(evenWithoutMemory ? top : join(top, MEMORY))) &&
        isSameRepository(top, root),
    )
    .map((top) => new Project(top));
}

/** Whether a session is stored with another work tree of this repository, which it entered. */
export const isStoredElsewhere = (project: Project, id: string): boolean =>
  knownProjects().some(
    ({ root, repository, own }) =>
      repository === project.repositoryKey && root !== project.root && own.has(journalName(id)),
  );

/** Imported sessions lie apart, in the user's folder, so that no hook ever takes one for current work. */
export const importedIn = (own: Folder): Folder => new Folder(own.pathOf('imported'));
export const isImported = ({ folder }: Session): boolean => basename(folder.path) === 'imported';

/** The folders with this work tree's sessions: its own, those of removed work trees, and the imported ones. */
export function ownFolders(project: Project): Folder[] {
  const archives = listArchives(project);
  return [project.memory, ...archives, ...archives.map(importedIn)];
}

/** The same for the whole repository, each with the work tree that it belongs to. Those that are worked in come first. */
export function sessionFolders(project: Project): [Project, Folder][] {
  const [, ...others] = ownFolders(project);
  const siblings = listSiblings(project);
  const imports = knownProjects().filter(
    ({ root, repository }) => repository === project.repositoryKey && root !== project.root && tryStat(root),
  );
  return [
    ...[project, ...siblings].map((tree): [Project, Folder] => [tree, tree.memory]),
    ...others.map((folder): [Project, Folder] => [project, folder]),
    ...imports.map(({ root, own }): [Project, Folder] => [
      siblings.find((tree) => tree.root === root) ?? new Project(root),
      importedIn(own),
    ]),
  ];
}

function sessionsIn(folders: [Project, Folder][]): Session[] {
  const sessions = new Map<string, Session>();
  for (const [tree, folder] of folders) {
    const ids = folder
      .list('sessions')
      .filter(
        (id) => !sessions.has(id) && tryParse(SessionId, id) && (folder !== tree.memory || isOwnSession(tree, id)),
      );
    for (const id of ids) sessions.set(id, new Session(tree, id, 'read', folder));
  }
  return [...sessions.values()];
}

/** This work tree's sessions, not yet loaded. */
export const allSessions = (project: Project): Session[] =>
  sessionsIn(ownFolders(project).map((folder) => [project, folder]));

export const repositorySessions = (project: Project): Session[] => sessionsIn(sessionFolders(project));

/** The sessions that removed work trees have left. */
export const archivedSessions = (project: Project): Session[] =>
  sessionsIn(
    listArchives(project)
      .filter(({ path }) => path !== project.own.path)
      .map((folder) => [project, folder]),
  ).filter(({ id }) => !project.memory.has(`sessions/${id}`));

/** A cache with a row for each session in a folder. */
export const CATALOGUE = 'catalogue.json';

export function dropCatalogues(project: Project): void {
  for (const folder of ownFolders(project))
    if (folder !== project.memory || !project.isTracked(CATALOGUE)) folder.remove(CATALOGUE);
}

import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { isLinkedWorkTree, isSameRepository, listWorkTrees } from '../git/repository.ts';
import { ifAllowed, MEGABYTE, readRange, tryStat, withFile } from '../system/files.ts';
import type { Folder } from './folder.ts';
import { journalName } from './journal.ts';
import { knownProjects, MEMORY, Project } from './project.ts';
import { Session } from './session.ts';
import { storedIds } from './session-index.ts';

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

/** The repository's other work trees that have memory. */
export function listSiblings(project: Project): Project[] {
  const { repository, root } = project;
  if (repository?.top !== root) return [];
  return listWorkTrees(repository)
    .filter((top) => top !== root && ifAllowed(() => tryStat(join(top, MEMORY))) && isSameRepository(top, root))
    .map((top) => new Project(top));
}

/** Whether a session is stored with another work tree of this repository, which it entered. */
export const isStoredElsewhere = (project: Project, id: string): boolean =>
  knownProjects().some(
    ({ root, repository, own }) =>
      repository === project.repositoryKey && root !== project.root && own.has(journalName(id)),
  );

/** Every session within reach, not yet loaded: the work tree's own, then those of removed work trees. */
export function allSessions(project: Project): Session[] {
  const sessions = new Map(storedIds(project).map((id) => [id, new Session(project, id, 'read')]));
  for (const folder of listArchives(project)) {
    for (const id of folder.list('sessions'))
      if (!sessions.has(id)) sessions.set(id, new Session(project, id, 'read', folder));
  }
  return [...sessions.values()];
}

/** The same, and then the sessions of the repository's other work trees. */
export function repositorySessions(project: Project): Session[] {
  const siblings = listSiblings(project).flatMap((tree) => storedIds(tree).map((id) => new Session(tree, id, 'read')));
  const own = allSessions(project);
  const known = new Set(own.map(({ id }) => id));
  return [...own, ...siblings.filter(({ id }) => !known.has(id))];
}

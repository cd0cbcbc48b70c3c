// The user's folder knows a repository by its path and by its first commit. By the path alone, a renamed folder would
// lose its history, and an unrelated repository at an old path would get another's rules.

import { renameSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { GitRunner } from '../git/runner.ts';
import { maybeText } from '../journal/records.ts';
import { tryStat } from '../system/files.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { userFolder } from '../system/user-folders.ts';
import { shortHash } from '../text/words.ts';
import { Folder } from './folder.ts';
import type { Project } from './project.ts';

const RECORD = 'repository.json';
const Identity = lazySchema(() => z.object({ path: z.string(), stamp: z.string(), commit: maybeText }));
type Identity = z.infer<typeof Identity>;

export const repositoriesFolder = (): Folder => new Folder(join(userFolder(), 'repositories'));

const pathOf = ({ repository, root }: Project): string => (repository?.top === root ? repository.commonDir : root);

/** Stays the same when a folder is renamed, and differs when it is made anew. While it holds, git need not be asked. */
function stampOf(path: string): string {
  const stats = tryStat(path);
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

// With a runner of its own: in a huge history this may time out, which says nothing about git's other answers.
const askGit = ({ repository, root }: Project, ...args: string[]): string[] | undefined =>
  new GitRunner(repository, root).lines(...args);

const firstCommit = (project: Project): string | undefined =>
  project.git.position().head &&
  (askGit(project, 'rev-list', '--first-parent', '--max-parents=0', 'HEAD')?.[0] ?? project.git.position().head);

/** Whether the repository has a commit. Nothing if git gives no answer. */
function hasCommit(project: Project, commit: string): boolean | undefined {
  if (!project.repository || !/^[0-9a-f]+$/.test(commit)) return false;
  const found = askGit(project, 'rev-list', '--no-walk', '--ignore-missing', commit, '--');
  return found && found.length > 0;
}

/** Whether what lies at a known path is known to be something else. A project that is gone is still itself. */
function isReplaced(project: Project, { stamp, commit }: Identity): boolean {
  if (!tryStat(project.root) || [pathOf(project), project.root].some((path) => stampOf(path) === stamp)) return false;
  return commit ? hasCommit(project, commit) === false : !project.memory.has('.');
}

/** The folder of this same repository from a path where it no longer is. */
function findEarlier(project: Project, all: Folder): string | undefined {
  const stamp = stampOf(pathOf(project));
  return all.list().find((name) => {
    const known = all.read(`${name}/${RECORD}`, Identity);
    if (!known || (!name.includes('~') && tryStat(known.path))) return false;
    return known.commit ? hasCommit(project, known.commit) : known.stamp === stamp;
  });
}

export interface Identified {
  path: string;
  /** Writes down which repository the folder belongs to. Missing when that is known and has not changed. */
  record?: () => void;
}

/** The part of the user's folder that all a repository's work trees share. What is another's is set aside, not deleted. */
export function identifyRepository(project: Project): Identified {
  const all = repositoriesFolder();
  const key = project.repositoryKey;
  const now = { path: pathOf(project), stamp: stampOf(pathOf(project)) };
  const known = all.read(`${key}/${RECORD}`, Identity);
  if (known?.stamp === now.stamp && (known.commit || !project.git.position().head)) return { path: all.pathOf(key) };

  const move = (from: string, to: string): boolean => project.tryInUserFolder(() => renameSync(from, to));
  let name = key;
  const isAnothers = known && isReplaced(project, known);
  if (isAnothers) {
    const aside = `${key}~${shortHash(known.stamp)}`;
    // Where nothing can be moved, this repository does without the user's folder.
    if (move(all.pathOf(key), all.pathOf(aside))) move(project.own.path, all.pathOf(`${aside}/project`));
    else if (all.has(key)) name = `${key}.unwritable`;
  }
  const earlier = isAnothers || !all.has(key) ? findEarlier(project, all) : undefined;
  if (earlier && !move(all.pathOf(earlier), all.pathOf(key)) && all.has(earlier)) name = earlier;

  const record = (): void => {
    const commit = (!isAnothers && known?.commit) || firstCommit(project);
    if (tryStat(project.root)) project.tryInUserFolder(() => all.write(`${name}/${RECORD}`, { ...now, commit }));
  };
  return { path: all.pathOf(name), record };
}

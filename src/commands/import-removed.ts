import { listWorkTrees } from '../git/repository.ts';
import { sync } from '../journal/catch-up.ts';
import { loadOpenSession } from '../journal/open.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import { importedFolder } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { knownProjects } from '../store/projects.ts';
import { isInside, tryStat } from '../system/files.ts';

const MOST_COMMITS_TRIED = 3;

/** The repository's removed work trees that we have run in, or that git has not pruned yet. */
export function listRemovedTrees({ repository, repositoryKey }: Project): string[] {
  const registered = knownProjects().filter((known) => known.repository === repositoryKey);
  return [...registered.map(({ root }) => root), ...(repository ? listWorkTrees(repository) : [])].filter(
    (root) => !tryStat(root),
  );
}

/** A branch's name would prove nothing, since many repositories have the same. */
function hasCommittedIn(project: Project, entry: OpenSession): boolean {
  const session = loadOpenSession(project, { ...entry, root: project.root }, 'read', importedFolder(project));
  if (session.isStored) return true;
  return sync(session)
    .state.commits.filter(({ sha }) => /^[\da-f]{7,}$/.test(sha))
    .slice(-MOST_COMMITS_TRIED)
    .some(({ sha, subject }) => project.git.commits(1, sha)?.some((own) => project.redact(own.subject) === subject));
}

/** The removed work tree of this repository that a session ran in, if anything shows that it did. */
export const findRemovedTree = (project: Project, removed: string[], entry: OpenSession): string | undefined =>
  removed.find((root) => isInside(root, entry.cwd)) ??
  (project.repository && hasCommittedIn(project, entry) ? entry.cwd : undefined);

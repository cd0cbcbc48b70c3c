import { hasCode, messageOf } from '../errors.ts';
import type { Session } from '../journal/session.ts';
import { openSessionsFolder } from '../store/open-sessions.ts';
import { knownProjects, Project } from '../store/project.ts';
import { tryStat } from '../system/files.ts';

/** Which sessions a question is about. */
export interface Reach {
  since?: string;
  until?: string;
  branch?: string;
  allProjects?: boolean;
}

/** One work tree for each repository that has memory, beginning with this one. */
export function projectsInReach(project: Project, { allProjects }: Reach): Project[] {
  const others = allProjects ? knownProjects().filter(({ root }) => tryStat(root)) : [];
  const roots = new Map(others.map(({ repository, root }) => [repository, root]));
  roots.delete(project.repositoryKey);
  return [project, ...[...roots.values()].map((root) => new Project(root))];
}

/** Whether a session's log may have more than its journal. */
export function matchOpen(): (session: Session) => boolean {
  const names = new Set(openSessionsFolder().list());
  return ({ project, id }) => names.has(`${project.key}@${id}.json`);
}

/** Runs `use` on a session. One that cannot be read is named in a warning, and the others still count. */
export function unlessBroken<T>(project: Project, use: () => T): T[] {
  try {
    return [use()];
  } catch (error) {
    project.warn(
      hasCode(error, 'EACCES')
        ? `a session was skipped (${messageOf(error)}). Make it yours with chown.`
        : messageOf(error),
    );
    return [];
  }
}

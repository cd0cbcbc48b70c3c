import { sync } from '../journal/catch-up.ts';
import type { Session } from '../journal/session.ts';
import { openSessionsFolder } from '../store/open-sessions.ts';
import { Project } from '../store/project.ts';
import { knownProjects } from '../store/projects.ts';
import { unlessBroken } from '../store/unless-broken.ts';
import { tryStat } from '../system/files.ts';
import { isWithin, type Period, readPeriod } from '../text/period.ts';
import type { Row } from '../work/session-index.ts';
import { newestFirst, openIndex } from '../work/session-index.ts';

/** Which sessions a question is about. */
export interface Reach {
  since?: string;
  until?: string;
  branch?: string;
  allProjects?: boolean;
}

/** Which of their acts it is about. */
export interface Filter extends Period {
  branch?: string;
}

export const readFilter = (reach: Reach): Filter => ({ ...readPeriod(reach, Date.now()), branch: reach.branch });

export const passes = (filter: Filter, { at, branch }: { at: number; branch?: string }): boolean =>
  isWithin(filter, at) && (filter.branch === undefined || filter.branch === branch);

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

/** The stored sessions that a question is about, the latest first. One that is open counts as of its log's end. */
export function listRowsInReach(project: Project, reach: Reach): { tree: Project; row: Row; lastAt: number }[] {
  const isOpen = matchOpen();
  const rows = projectsInReach(project, reach).flatMap((tree) => {
    const index = openIndex(tree);
    for (const row of index.sessions.filter(({ size, place }) => size && place.root)) {
      const session = index.sessionOf(row);
      if (isOpen(session)) unlessBroken(project, () => index.note(sync(session.load())));
    }
    return index.sessions.filter(({ size }) => size).map((row) => ({ tree, row, lastAt: row.lastAt }));
  });
  return newestFirst(rows);
}

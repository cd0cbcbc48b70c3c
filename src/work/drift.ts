import { relative, resolve } from 'node:path';
import type { Drift } from '../briefing/input.ts';
import type { Stash } from '../git/git.ts';
import { statLog } from '../journal/host-logs.ts';
import type { Project } from '../store/project.ts';
import { tryLstat } from '../system/files.ts';
import { isOutside } from './files.ts';
import type { State } from './state.ts';

/** Files settle a moment after the row that reports them. */
const SLACK = 100;
const MOST_CHECKED = 100;

const changedAt = (project: Project, path: string): number | undefined =>
  (tryLstat(resolve(project.root, path)) ?? tryLstat(resolve(project.root, path.normalize('NFD'))))?.mtimeMs;

/** The last moment that the session is known to have acted. A crashed one did so after its last checkpoint. */
function lastSeen(state: State): number {
  const isMidTurn = state.turnStatus !== 'done' || !state.checkpointAt;
  return Math.max(state.lastAt, (isMidTurn && statLog(state)?.writtenAt) || 0);
}

/** Git's paths begin at the top of the work tree, and ours at the project's root. */
export function fromRoot({ repository, root }: Project, path: string): string {
  return !repository || repository.top === root ? path : path.slice(relative(repository.top, root).length + 1);
}

/** The latest stash that holds some of these files. One from before `since` cannot hold edits made then. */
export function findStash(project: Project, paths: string[], since: number): Stash | undefined {
  if (!paths.length) return undefined;
  const stashes = project.git
    .stashes()
    .map((stash) => ({ ...stash, paths: stash.paths.map((path) => fromRoot(project, path)) }));
  return stashes.find((stash) => stash.at + 1000 >= since && stash.paths.some((path) => paths.includes(path)));
}

export function driftSince(project: Project, state: State): Drift {
  const { branch, head } = project.position();
  const hasMoved = state.head !== undefined && head !== undefined && head !== state.head;
  const since = hasMoved ? project.git.commitsSince(state.head ?? '') : [];
  const others = since?.filter(({ sha }) => !state.commits.some((own) => sha.startsWith(own.sha)));
  const isElsewhere = state.branch !== undefined && branch !== undefined && branch !== state.branch;
  const seen = lastSeen(state) + SLACK;
  // The times of files here say nothing about work on another machine.
  const files = state.files
    .filter(({ path }) => !isOutside(path) && !state.pulled)
    .slice(-MOST_CHECKED)
    .reverse();
  const stash = findStash(
    project,
    files.map(({ path }) => path),
    files[0]?.at ?? 0,
  );
  const times = (project.isHurried ? [] : files)
    .filter(({ path }) => !stash?.paths.includes(path))
    .map(({ path }) => ({ path, at: changedAt(project, path) }));
  return {
    stash: stash && { ...stash, subject: project.redact(stash.subject) },
    commits: others?.length ?? 0,
    rewritten: hasMoved && !isElsewhere && (since ? !since.length : project.git.lacks(state.head ?? '')),
    branch: isElsewhere ? branch : undefined,
    changed: times.filter(({ at }) => at !== undefined && at > seen).map(({ path }) => path),
    gone: times.filter(({ at }) => at === undefined).map(({ path }) => path),
  };
}

const changeTimes = new WeakMap<Project, Map<string, number>>();

/** Whether any of these files was last changed in that time. Every piece of work asks about the same few. */
export function wasChangedBetween(project: Project, paths: string[], from: number, until: number): boolean {
  const times = changeTimes.get(project) ?? new Map<string, number>();
  changeTimes.set(project, times);
  return paths.slice(0, MOST_CHECKED).some((path) => {
    const at = times.get(path) ?? changedAt(project, path) ?? 0;
    times.set(path, at);
    return at >= from && at <= until + SLACK;
  });
}

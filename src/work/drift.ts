import { relative, resolve } from 'node:path';
import { isAmong } from '../briefing/files.ts';
import type { Drift, GitFacts } from '../briefing/input.ts';
import type { Stash } from '../git/git.ts';
import { statLog } from '../journal/host-logs.ts';
import type { Project } from '../store/project.ts';
import { tryLstat } from '../system/files.ts';
import { isOutside } from './files.ts';
import type { State } from './state.ts';
import { hasOpenItems } from './summary.ts';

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

/** Its edits are committed, and nothing is open or failing. Work without edits lives only in its words, so it never is. */
export function isFinished(project: Project, state: State, git: GitFacts | undefined): boolean {
  const changes = git?.changes;
  if (!changes || git?.operation || !state.files.length || hasOpenItems(state)) return false;
  if (
    findStash(
      project,
      state.files.map(({ path }) => path),
      state.files.at(-1)?.at ?? 0,
    )
  )
    return false;
  if (state.turnStatus !== 'done' && state.turnStatus !== 'replied') return false;
  const wasItsDoing = ({ path }: { path: string }): boolean => {
    const at = changedAt(project, path) ?? 0;
    return !path.startsWith('.claude/') && at >= state.startedAt && at <= lastSeen(state) + SLACK;
  };
  return (
    !state.files.some(({ path }) => isAmong(path, changes)) &&
    !changes
      .filter(({ code }) => code !== '??')
      .slice(0, MOST_CHECKED)
      .some(wasItsDoing)
  );
}

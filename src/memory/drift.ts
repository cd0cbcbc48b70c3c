import { resolve } from 'node:path';
import { isAmong } from '../briefing/files.ts';
import type { Drift, GitFacts } from '../briefing/input.ts';
import { isOutside } from '../session/files.ts';
import { isOpenItem } from '../session/notes.ts';
import { openTasks, type State } from '../session/state.ts';
import type { Project } from '../store/project.ts';
import { tryLstat } from '../system/files.ts';
import { statLog } from './host-logs.ts';

/** Files settle a moment after the row that reports them. */
const SLACK = 100;
const MOST_CHECKED = 100;

const changedAt = (project: Project, path: string): number | undefined =>
  tryLstat(resolve(project.root, path))?.mtimeMs;

/** The last moment that the session is known to have acted. A crashed one did so after its last checkpoint. */
function lastSeen(state: State): number {
  const isMidTurn = state.turnStatus !== 'done' || !state.checkpointAt;
  return Math.max(state.lastAt, (isMidTurn && statLog(state)?.writtenAt) || 0);
}

export function driftSince(project: Project, state: State): Drift {
  const { branch, head } = project.position();
  const hasMoved = state.head !== undefined && head !== undefined && head !== state.head;
  const since = hasMoved ? project.git.commitsSince(state.head ?? '') : [];
  const others = since?.filter(({ sha }) => !state.commits.some((own) => sha.startsWith(own.sha)));
  const isElsewhere = state.branch !== undefined && branch !== undefined && branch !== state.branch;
  const seen = lastSeen(state) + SLACK;
  const files = state.files
    .filter(({ path }) => !isOutside(path))
    .slice(-MOST_CHECKED)
    .reverse();
  const times = files.map(({ path }) => ({ path, at: changedAt(project, path) }));
  return {
    commits: others?.length ?? 0,
    rewritten: hasMoved && !isElsewhere && !since?.length,
    branch: isElsewhere ? branch : undefined,
    changed: times.filter(({ at }) => at !== undefined && at > seen).map(({ path }) => path),
    gone: times.filter(({ at }) => at === undefined).map(({ path }) => path),
  };
}

/** Its edits are committed, and nothing is open or failing. Work without edits lives only in its words, so it never is. */
export function isFinished(project: Project, state: State, git: GitFacts | undefined): boolean {
  const changes = git?.changes;
  if (
    !changes ||
    !state.files.length ||
    state.failures.length ||
    openTasks(state).length ||
    state.notes.some(isOpenItem)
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

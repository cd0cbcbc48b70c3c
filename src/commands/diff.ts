import { Failure } from '../errors.ts';
import type { Change } from '../git/changes.ts';
import { count } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';
import { resolveSession } from '../work/resolve.ts';
import { defineCommand } from './define.ts';

export interface Difference {
  session: string;
  since: string;
  branch: { before: string | null; now: string | null };
  commits: { sha: string; subject: string }[];
  stat: string[];
  uncommitted: Change[];
}

/** Git's changes since the session's last checkpoint. */
export function diff(context: CommandContext): Difference {
  const { project } = context;
  if (!project.repository) throw new Failure(`${project.root} is not in a git repository.`);
  const state = resolveSession(context, 'read')?.state;
  if (!state?.head) throw new Failure('There is no checkpoint with a commit to compare with yet.');
  const commits = project.git.commitsSince(state.head);
  const uncommitted = project.git.changes();
  if (!uncommitted) throw new Failure(`There is nothing to compare with: ${project.git.trouble ?? 'git failed'}.`);
  if (!commits)
    throw new Failure(
      `Git cannot compare with ${state.head.slice(0, 7)}, the commit at the checkpoint. It may have been rewritten and pruned.`,
    );
  return {
    session: state.id,
    since: state.head,
    branch: { before: state.branch ?? null, now: project.position().branch ?? null },
    commits: commits.map(({ sha, subject }) => ({ sha, subject })),
    stat: project.git.diffStat(state.head),
    uncommitted,
  };
}

function diffText({ since, branch, commits, stat, uncommitted }: Difference): string {
  return [
    `# Since ${since.slice(0, 7)}: ${count(commits.length, 'commit')}, ${count(uncommitted.length, 'uncommitted change')}`,
    ...(branch.before === branch.now ? [] : [inline(`The branch was ${branch.before} and is now ${branch.now}.`)]),
    ...commits.map(({ sha, subject }) => `${sha.slice(0, 7)} ${inline(subject, 100)}`),
    ...stat,
    ...uncommitted.filter(({ code }) => code === '??').map(({ path }) => ` ${path} (untracked)`),
  ].join('\n');
}

export const diffCommand = defineCommand({
  usage: 'diff',
  description: "Show git's changes since the checkpoint",
  example: 'diff',
  run({ context }) {
    const data = diff(context);
    return { data, text: diffText(data) };
  },
});

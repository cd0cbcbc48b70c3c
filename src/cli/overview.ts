import type { Command } from 'commander';
import type { Difference } from '../commands/diff.ts';
import { diff } from '../commands/diff.ts';
import { projects } from '../commands/projects.ts';
import { type Status, status } from '../commands/status.ts';
import { count, listSome, shortId } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { ago, parseTime } from '../text/time.ts';
import { defineCommand } from './define-command.ts';
import { gauge, specProgress } from './gauge.ts';

export const age = (time: string): string => ago(parseTime(time), Date.now());

function statusText({
  project,
  root,
  session,
  next,
  blockers,
  rules,
  lastingRules,
  failing,
  specs,
  decisions,
  running,
  context,
  rolloverPending,
  curator,
}: Status): string {
  const rows = (label: string, values: string[], most: number): string[] =>
    [...values.slice(0, most), ...(values.length > most ? [`… ${values.length - most} more in --json`] : [])].map(
      (value, i) => `${(i ? '' : label).padEnd(10)}${value}`,
    );
  const short = (texts: string[]): string[] => texts.map((text) => inline(text, 100));
  const ruleCount = rules.length + lastingRules.length;
  const about =
    session &&
    `${shortId(session.id)}, ${session.state}, ${age(session.lastActive)}${session.branch ? `, on ${inline(session.branch)}` : ''}`;
  return [
    `# ${project} (${root})`,
    ...rows(
      'Task',
      [
        session
          ? inline(session.task, 100)
          : `${ruleCount || decisions ? 'No session' : 'Nothing'} is remembered here yet.`,
      ],
      1,
    ),
    ...rows('Session', about ? [about] : [], 1),
    ...rows('Next', short(next), 5),
    ...rows('Blocked', short(blockers), 2),
    ...rows('Failing', short(failing), 2),
    ...rows('Files', session?.files.length ? [listSome(short(session.files), 3)] : [], 1),
    ...rows('Specs', specs.map(specProgress), 4),
    ...rows('Rules', ruleCount ? [count(ruleCount, 'rule')] : [], 1),
    ...rows('Pinned', decisions ? [count(decisions, 'decision')] : [], 1),
    ...rows('Running', running.length ? [listSome(running.map(shortId), 4)] : [], 1),
    ...rows('Context', context && context.ratio !== null ? [`${gauge(context.ratio)}  ${context.status}`] : [], 1),
    ...rows(
      'Curator',
      curator ? [`${count(curator.calls, 'call')} and ${curator.characters} characters sent in 24 hours`] : [],
      1,
    ),
    ...rows('Rollover', rolloverPending ? ['waiting for a fresh session'] : [], 1),
  ].join('\n');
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

export function addOverviewCommands(program: Command): void {
  defineCommand(program, {
    usage: 'status',
    description: 'Show the task, next steps, specs and context on one screen',
    example: 'status',
    run({ context }) {
      const data = status(context);
      return { data, text: statusText(data) };
    },
  });

  defineCommand(program, {
    usage: 'diff',
    description: "Show git's changes since the checkpoint",
    example: 'diff',
    run({ context }) {
      const data = diff(context);
      return { data, text: diffText(data) };
    },
  });

  defineCommand(program, {
    usage: 'projects',
    description: 'List every project with memory',
    example: 'projects',
    run() {
      const data = projects();
      const lines = data.map(({ name, path, sessions, lastActive, task }) =>
        [name, path, count(sessions, 'session'), lastActive && age(lastActive), task && inline(task, 60)]
          .filter(Boolean)
          .join('  '),
      );
      return { data, text: lines.join('\n') || 'No project has memory yet.' };
    },
  });
}

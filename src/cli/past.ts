import type { Command } from 'commander';
import { commitLabel } from '../briefing/dialogue.ts';
import type { FileChange } from '../commands/file-history.ts';
import { fileHistory } from '../commands/file-history.ts';
import type { HistoryEntry, StandUp } from '../commands/history.ts';
import { history } from '../commands/history.ts';
import { importLogs } from '../commands/import.ts';
import { readLog, renderLog } from '../commands/log.ts';
import { recall, renderHits } from '../commands/recall.ts';
import { isSameRepository } from '../git/repository.ts';
import { tryStat } from '../system/files.ts';
import { count, listSome, shortId } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { shellWord } from '../text/quoting.ts';
import { formatDate, formatLocalMinute, parseTime } from '../text/time.ts';
import type { CommandContext } from '../work/caller.ts';
import { defineCommand } from './define-command.ts';
import { flag, integer, text } from './options.ts';
import { age } from './overview.ts';

const PERIOD = {
  since: text('from a local date, a day such as yesterday or tuesday, or an age such as 3d', '<when>'),
  until: text('up to the end of one', '<when>'),
};
const REACH = { ...PERIOD, branch: text('only on this branch', '<name>'), allProjects: flag('in every project') };

/** The command that prints a turn. Another repository's has to be named. */
const logCommand =
  ({ command, project }: CommandContext) =>
  ({ session, turn, workTree }: { session: string; turn: number; workTree: string | null }): string => {
    const isElsewhere =
      workTree && workTree !== project.root && tryStat(workTree) && !isSameRepository(workTree, project.root);
    return `${command} log ${shellWord(shortId(session))} --turns ${turn}${isElsewhere ? ` --root ${shellWord(workTree)}` : ''}`;
  };

function changesText(context: CommandContext, changes: FileChange[]): string {
  const lines = changes.flatMap((change) => [
    `${formatLocalMinute(parseTime(change.date))}  ${inline(change.path)}${change.workTree && change.workTree !== context.project.root ? `  in ${inline(change.workTree)}` : ''}`,
    ...(change.request ? [`    Asked: "${change.request}"`] : []),
    ...(change.reason ? [`    Why: "${change.reason}"`] : []),
    `    ${logCommand(context)(change)}`,
  ]);
  return lines.join('\n') || 'No session has changed that file.';
}

function historyLines(
  {
    id,
    lastActive,
    host,
    state,
    branch,
    task,
    workTree,
    asked,
    committed = [],
    open = [],
  }: HistoryEntry & Partial<StandUp>,
  root: string,
  /** The oldest listed session with the same task. */
  firstId = id,
): string[] {
  const place = workTree && workTree !== root ? `  in ${inline(workTree)}` : '';
  if (!asked)
    return [[shortId(id), age(lastActive), host, state, inline(branch ?? '-'), inline(task, 80)].join('  ') + place];
  const shown = asked.length > 8 ? [...asked.slice(0, 3), `… ${asked.length - 7} more`, ...asked.slice(-4)] : asked;
  const rows = (label: string, values: string[]): string[] =>
    values.map((value, i) => `  ${(i ? '' : label).padEnd(11)}${value}`);
  return [
    `## ${formatLocalMinute(parseTime(lastActive))}  ${shortId(id)}  ${host}${branch ? `  on ${inline(branch)}` : ''}${place}`,
    ...rows('Asked', shown),
    ...(shown.length
      ? []
      : firstId === id
        ? rows('About', [inline(task, 160)])
        : rows('Continued', [shortId(firstId)])),
    ...rows('Committed', committed.map(commitLabel)),
    ...rows('Left open', open),
  ];
}

export function addPastCommands(program: Command): void {
  defineCommand(program, {
    usage: 'recall [query...]',
    description: "Search everything journalled, decided or specified, or a file's changes",
    example: 'recall rounding refunds --since tuesday',
    options: {
      limit: integer('the most results (default: 8, or 20 changes)', 1),
      file: text('each change to this file or folder, with its request and reason', '<path>'),
      ...REACH,
    },
    progress: 'Searching',
    run({ context, args, options: { file, ...options } }) {
      if (file !== undefined) {
        const changes = fileHistory(context, file, args.join(' '), options);
        return { data: changes, text: changesText(context, changes) };
      }
      const data = recall(context, args.join(' '), options);
      return { data, text: renderHits(data, context.project.root, logCommand(context)) };
    },
  });
  defineCommand(program, {
    usage: 'history',
    description: 'List past sessions; for a period, what was asked, committed and left open',
    example: 'history --since yesterday',
    options: { limit: integer('the most sessions to list', 1), ...REACH },
    progress: 'Reading sessions',
    run({ context, options }) {
      const data = history(context, options);
      const isFiltered = (options.since ?? options.until ?? options.branch) !== undefined;
      const firstIds = new Map(data.map(({ task, id }) => [task, id]));
      const lines = data.flatMap((entry) => historyLines(entry, context.project.root, firstIds.get(entry.task)));
      return { data, text: lines.join('\n') || (isFiltered ? 'No session matches.' : 'No sessions yet.') };
    },
  });
  defineCommand(program, {
    usage: 'log [id]',
    description: "Print a session's or a piece of work's dialogue in order, with no selection",
    example: 'log 3f9a --turns 4-9',
    options: { turns: text('only this turn, or these', '<A-B>'), ...PERIOD, page: integer('which page', 1) },
    run({ context, args: [id], options }) {
      const data = readLog(context, id, options);
      const { turns, since, until } = options;
      const kept = Object.entries({ turns, since, until }).flatMap(([name, value]) =>
        value === undefined ? [] : [`--${name}`, value],
      );
      const [only, ...others] = data.sessions;
      const named = id ?? (others.length ? undefined : only);
      const words = [
        ...(named ? [named] : []),
        ...kept,
        ...(context.isRootGiven ? ['--root', context.project.root] : []),
      ];
      return {
        data,
        text: renderLog(data, (page) => `run: ${context.command} log ${words.map(shellWord).join(' ')} --page ${page}`),
      };
    },
  });
  defineCommand(program, {
    usage: 'import',
    description: "Take in the hosts' existing logs for this repository",
    example: 'import --all-projects',
    options: { allProjects: flag('those of every project') },
    async run({ context, streams, options }) {
      const show = (line: string): unknown => streams.stderr.isTTY && streams.stderr.write(`\r\x1b[K${line}`);
      const data = await importLogs(context.project, options.allProjects, (done, all) =>
        show(`Importing ${done} of ${all}…`),
      ).finally(() => show(''));
      const { imported, known, tooOld, homeless, goneFolders } = data;
      const old = tooOld.map(({ id, date }) => `${shortId(id)} (${formatDate(parseTime(date))})`);
      const lines = [
        `Imported ${count(imported, 'session')}${known ? `; ${known} had nothing new` : ''}.`,
        old.length &&
          `Too old for "retentionDays", so left out: ${listSome(old, 20)}. Raise that setting and run this again to keep them.`,
        homeless &&
          `Left out, since the folder is gone and nothing ties it to this repository: ${count(homeless, 'session')} in ${listSome(
            goneFolders.map((folder) => inline(folder)),
            20,
          )}.`,
      ];
      return { data, text: lines.filter(Boolean).join('\n') };
    },
  });
}

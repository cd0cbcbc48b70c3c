import { transcriptLines } from '../briefing/transcript.ts';
import { Failure, UsageError } from '../errors.ts';
import { isSameRepository } from '../git/repository.ts';
import { findHost } from '../hosts/registry.ts';
import type { Session } from '../journal/session.ts';
import { readTurns } from '../journal/turns.ts';
import { listRowsInReach } from '../search/reach.ts';
import { tryStat } from '../system/files.ts';
import { shortId } from '../text/clip.ts';
import { pageOf } from '../text/pages.ts';
import type { Period } from '../text/period.ts';
import { isWithin, readPeriod } from '../text/period.ts';
import { inline } from '../text/plain.ts';
import { shellWord } from '../text/quoting.ts';
import type { CommandContext } from '../work/caller.ts';
import { findPiece } from '../work/pieces.ts';
import { findSession, resolveSession } from '../work/resolve.ts';
import { openIndex } from '../work/session-index.ts';
import { memberId } from '../work/state.ts';
import { defineCommand } from './define.ts';
import { integer, PERIOD_OPTIONS, text } from './options.ts';
import { findSessionOrWork } from './work.ts';

export interface LogOptions {
  turns?: string;
  since?: string;
  until?: string;
  page?: number;
}

export interface LogPage {
  sessions: string[];
  page: number;
  pages: number;
  text: string;
}

function readRange(given: string | undefined): [number, number] {
  if (given === undefined) return [0, Number.POSITIVE_INFINITY];
  const [whole, first, dash, last] = /^t?(\d+)?\s*([-–]|\.\.)?\s*t?(\d+)?$/i.exec(given.trim()) ?? [];
  const range: [number, number] = [Number(first ?? 0), Number(last ?? (dash ? Number.POSITIVE_INFINITY : first))];
  if (whole && (first ?? last) && (dash || !last) && range[0] <= range[1]) return range;
  throw new UsageError(`"turns" must be a turn such as 4, or a range such as 4-9, not "${inline(given, 40)}".`);
}

function sessionsFor(context: CommandContext, id: string | undefined, period: Period, hasPeriod: boolean): Session[] {
  const { project } = context;
  if (id === undefined && hasPeriod && !context.named) {
    const within = listRowsInReach(project, {})
      .map(({ row }) => row)
      .filter(({ startedAt, lastAt }) => lastAt >= period.since && startedAt <= period.until);
    return within.sort((a, b) => a.startedAt - b.startedAt).map((row) => openIndex(project).load(row));
  }
  const found = id === undefined ? resolveSession(context, 'read') : findSessionOrWork(context, id);
  if (!found) throw new Failure(`There is no session in ${project.root} yet.`);
  if (!('members' in found)) return [found];
  return found.sessions
    .flatMap((each) => findSession(context, each, 'read') ?? [])
    .sort((a, b) => a.state.startedAt - b.state.startedAt);
}

function earlierSessions({ project, id, state }: Session): string[] {
  const sessions = findPiece(project, memberId(state))?.sessions ?? [];
  return sessions.slice(0, Math.max(0, sessions.indexOf(id)));
}

/** One page of a session's or a piece of work's dialogue, in order. With only a period, that of all sessions then. */
export function readLog(context: CommandContext, id: string | undefined, options: LogOptions): LogPage {
  const [first, last] = readRange(options.turns);
  const period = readPeriod(options, Date.now());
  const sessions = sessionsFor(context, id, period, (options.since ?? options.until) !== undefined && !options.turns);
  const lines = sessions.flatMap((session) => {
    const turns = readTurns(session)
      .filter(({ number }) => number >= first && number <= last)
      .map(({ number, acts }) => ({ number, acts: acts.filter(({ at }) => isWithin(period, at)) }));
    return transcriptLines(session.id, turns, earlierSessions(session), findHost(session.state.source)?.title);
  });
  const { items, page, pages } = pageOf(lines, (line) => line, options.page, context.outputLimit);
  return {
    sessions: sessions.map((session) => session.id),
    page,
    pages,
    text: items.join('\n') || 'Nothing was said then.',
  };
}

/** `nextOf` says how the reader gets a page. */
const renderLog = ({ page, pages, text }: LogPage, nextOf: (page: number) => string): string =>
  page < pages ? `${text}\n\nThis is page ${page} of ${pages}. For the next, ${nextOf(page + 1)}` : text;

/** The command that prints a turn. Another repository's has to be named. */
export const turnCommand =
  ({ command, project }: CommandContext) =>
  ({ session, turn, workTree }: { session: string; turn: number; workTree: string | null }): string => {
    const isElsewhere =
      workTree && workTree !== project.root && tryStat(workTree) && !isSameRepository(workTree, project.root);
    return `${command} log ${shellWord(shortId(session))} --turns ${turn}${isElsewhere ? ` --root ${shellWord(workTree)}` : ''}`;
  };

export const turnTool = ({ session, turn }: { session: string; turn: number }): string =>
  `log, id ${shortId(session)}, turns ${turn}`;

export const logCommand = defineCommand({
  usage: 'log [id]',
  description: "Print a session's or a piece of work's dialogue in order, with no selection",
  example: 'log 3f9a --turns 4-9',
  options: {
    turns: text('only this turn, or these, such as 4-9', '<A-B>'),
    ...PERIOD_OPTIONS,
    page: integer('which page', 1),
  },
  tool: {
    name: 'log',
    effect: 'reads',
    description: 'Call to read a past dialogue in order, with no selection, such as the turns around a search hit.',
    argument: {
      name: 'id',
      description: "A session's id, or a piece of work's name. Default: the latest work.",
      optional: true,
    },
    options: ['turns', 'since', 'until', 'page'],
  },
  run({ context, args: [id], options, isTool }) {
    const data = readLog(context, id, options);
    if (isTool) return { data, text: renderLog(data, (page) => `call again with "page": ${page}`) };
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

import { isAmong } from '../briefing/files.ts';
import { commitLabel } from '../briefing/labels.ts';
import { pullRequestLabels } from '../briefing/standing.ts';
import { sync } from '../journal/catch-up.ts';
import { journalName } from '../journal/journal.ts';
import type { Session } from '../journal/session.ts';
import { sessionStatus } from '../journal/status.ts';
import type { Reach } from '../search/reach.ts';
import { listRowsInReach } from '../search/reach.ts';
import { isImported } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { unlessBroken } from '../store/unless-broken.ts';
import { orElse } from '../system/files.ts';
import { listSome, shortId } from '../text/clip.ts';
import type { Period } from '../text/period.ts';
import { isWithin, readPeriod } from '../text/period.ts';
import { inline } from '../text/plain.ts';
import { ago, formatLocalMinute, iso, parseTime } from '../text/time.ts';
import { isBare } from '../work/answers.ts';
import type { CommandContext } from '../work/caller.ts';
import { findPiece } from '../work/pieces.ts';
import { findLeftToDo, sessionTitle } from '../work/requests.ts';
import type { Row } from '../work/session-index.ts';
import { newestFirst, openIndex } from '../work/session-index.ts';
import { isRealWork, listNextSteps, noteTexts, type PullRequest, type State } from '../work/state.ts';
import { withFacts } from '../work/with-facts.ts';
import { defineCommand } from './define.ts';
import { partOf } from './history-part.ts';
import { integer, REACH_OPTIONS } from './options.ts';

export interface HistoryEntry {
  id: string;
  task: string;
  host: string;
  lastActive: string;
  state: string;
  branch: string | null;
  turns: number;
  files: string[];
  realWork: boolean;
  workTree: string | null;
  pullRequests: PullRequest[];
}

const statusOf = (state: State): string => (state.source === 'cli' ? 'saved' : sessionStatus(state));

export const toHistoryEntry = (state: State): HistoryEntry => ({
  id: state.id,
  task: inline(sessionTitle(state), 300),
  host: state.source,
  lastActive: iso(state.lastAt),
  state: statusOf(state),
  branch: state.branch ?? null,
  turns: state.turn,
  files: state.files.map(({ path }) => path).reverse(),
  realWork: isRealWork(state),
  workTree: state.roots[0] ?? null,
  pullRequests: state.pullRequests,
});

/** What a session did within a period. */
export interface StandUp {
  asked: string[];
  committed: { sha: string; subject: string }[];
  /** Steps, blockers and failures that its end left, unless a later session took them over. */
  open: string[];
}

function standUpOf(session: Session, state: State, period: Period): StandUp {
  const prompts = state.messages.filter(
    ({ via, from, at, text }) => via === 'prompt' && !from && text && isWithin(period, at),
  );
  const logged = state.commits.filter(({ at }) => isWithin(period, at));
  const uncommitted = state.files.filter(({ at, removed }) => !removed && at > (state.commits.at(-1)?.at ?? 0));
  // Git tells of now, which says nothing about an earlier part of the session.
  const isCurrent = !isImported(session) && state.lastAt === session.latest.lastAt;
  const changes = uncommitted.length && isCurrent ? session.project.git.changes() : undefined;
  const dirty = uncommitted.filter(({ path }) => changes && isAmong(path, changes)).map(({ path }) => path);
  return {
    asked: prompts
      .filter(({ text, about }) => about || !isBare(text))
      .map(({ text, about }) => inline(about && isBare(text) ? `${text} (to: ${about})` : text, 160)),
    committed: logged.map(({ sha, subject }) => ({ sha, subject })),
    open: [
      ...listNextSteps(state),
      ...noteTexts(state, 'blocker').map((text) => `blocked: ${text}`),
      ...state.failures.map(({ command }) => `failing: ${command}`),
      ...(listNextSteps(state).length ? [] : [findLeftToDo(state) ?? []].flat()),
      ...(dirty.length ? [`uncommitted: ${listSome(dirty, 5)}`] : []),
    ].map((text) => inline(text, 160)),
  };
}

/** Searching a journal's text for a branch's name is far quicker than replaying it. */
const mayName = ({ folder, id }: Session, branch: string): boolean =>
  orElse(() => folder.readText(journalName(id))?.includes(JSON.stringify(branch)) ?? true, true);

interface Found {
  entry: HistoryEntry & Partial<StandUp>;
  lastAt: number;
  /** The piece of work that it is in. */
  work?: string;
}

function findIn(project: Project, row: Row, period: Period, { since, until, branch }: Reach): Found | undefined {
  const index = openIndex(project);
  const isClosed = row.ended || row.place.kind === 'imported';
  if (isClosed && branch !== undefined && !mayName(index.sessionOf(row), branch)) return undefined;
  const session = isClosed ? index.load(row) : sync(index.load(row));
  const { latest } = session;
  const isWhole = branch === undefined && latest.lastAt <= period.until;
  const part = isWhole ? latest : partOf(session, period.until, branch);
  if (!part || part.lastAt < period.since) return undefined;
  const piece = findPiece(project, row.member);
  const owners = { members: piece?.members ?? [], tree: '', until: isWhole ? undefined : part.lastAt };
  const state = withFacts(part, factLog(project), owners);
  // A session that carries work on is known by that work.
  const task = piece && row.works.length && branch === undefined ? piece.summary.title : undefined;
  const entry = {
    ...toHistoryEntry(state),
    ...(task ? { task } : {}),
    state: statusOf(latest),
    ...((since ?? until) === undefined ? {} : standUpOf(session, state, period)),
  };
  return { entry, lastAt: part.lastAt, work: piece?.id };
}

/** Past sessions, the latest first. Within a period, each also says what was asked, committed and left open. */
export function history(
  { project }: CommandContext,
  { limit = Number.POSITIVE_INFINITY, ...reach }: Reach & { limit?: number } = {},
): (HistoryEntry & Partial<StandUp>)[] {
  const period = readPeriod(reach, Date.now());
  const found: Found[] = [];
  for (const { row, tree, lastAt } of listRowsInReach(project, reach)) {
    // The part that is asked for may have ended long before its session did.
    const isFull = found.length >= limit && found.filter((each) => each.lastAt >= lastAt).length >= limit;
    if (isFull || lastAt < period.since) break;
    const one = row.startedAt > period.until ? [] : unlessBroken(project, () => findIn(tree, row, period, reach) ?? []);
    found.push(...one.flat());
  }
  openIndex(project).save();
  const continued = new Set<string>();
  return newestFirst(found)
    .slice(0, limit)
    .map(({ entry, work = entry.id }) => {
      const shown = entry.open && continued.has(work) ? { ...entry, open: [] } : entry;
      continued.add(work);
      return shown;
    });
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
    pullRequests,
    asked,
    committed = [],
    open = [],
  }: HistoryEntry & Partial<StandUp>,
  root: string,
  /** The oldest listed session with the same task. */
  firstId = id,
): string[] {
  const place = workTree && workTree !== root ? `  in ${inline(workTree)}` : '';
  const opened = pullRequests.length ? `  ${pullRequestLabels(pullRequests)}` : '';
  if (!asked)
    return [
      [shortId(id), ago(parseTime(lastActive), Date.now()), host, state, inline(branch ?? '-'), inline(task, 80)].join(
        '  ',
      ) +
        opened +
        place,
    ];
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
    ...rows(
      'Opened',
      pullRequests.map(({ url }) => inline(url, 200)),
    ),
    ...rows('Left open', open),
  ];
}

export const historyCommand = defineCommand({
  usage: 'history',
  description: 'List past sessions; for a period, what was asked, committed and left open',
  example: 'history --since yesterday',
  options: { limit: integer('the most sessions to list', 1), ...REACH_OPTIONS },
  progress: 'Reading sessions',
  run({ context, options }) {
    const data = history(context, options);
    const isFiltered = (options.since ?? options.until ?? options.branch) !== undefined;
    const firstIds = new Map(data.map(({ task, id }) => [task, id]));
    const lines = data.flatMap((entry) => historyLines(entry, context.project.root, firstIds.get(entry.task)));
    return { data, text: lines.join('\n') || (isFiltered ? 'No session matches.' : 'No sessions yet.') };
  },
});

import { stateInBrief } from '../facts/session-md.ts';
import { sync } from '../journal/catch-up.ts';
import { listHostLogs } from '../journal/host-logs.ts';
import { loadOpenSession, openSession } from '../journal/open.ts';
import type { Session } from '../journal/session.ts';
import { isRunning } from '../journal/status.ts';
import { isStoredElsewhere } from '../store/archive.ts';
import { listOpenSessions, type OpenSession } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { newestFirst, recentSummaries } from '../store/session-index.ts';
import { DAY } from '../text/time.ts';
import { isClosed, piecesOf, workBranchTest } from './standing.ts';
import { isRealWork } from './state.ts';
import { type SessionSummary, summarizeSession, summaryBranch } from './summary.ts';

const MOST_RUNNING = 6;
const MOST_LOGS_TRIED = 10;

/** The sessions around one that is starting, or around a command. */
export interface SessionList {
  /** Real work that is not running, newest first. */
  settled: SessionSummary[];
  running: SessionSummary[];
  /** Sessions whose work a running one has taken over. */
  taken: Set<string>;
  /** All of them, with those that have no real work. */
  all: SessionSummary[];
}

export function listSessions(
  project: Project,
  ownId: string | undefined,
  entries: OpenSession[] = listOpenSessions(project.root),
): SessionList {
  const summaries = recentSummaries(project, ownId);
  const liveIds = new Set(
    [...entries, ...summaries].filter((entry) => entry.id !== ownId && isRunning(entry)).map(({ id }) => id),
  );
  // A running session's turn may be long, so its files come from its log and not from its last Stop.
  const live = [...liveIds].slice(0, MOST_RUNNING).flatMap((id) => {
    const session = openSession(project, id, 'read', Math.min(project.deadline, Date.now() + 100));
    return session ? [session.latest] : [];
  });
  const running = live
    .filter((state) => state.turn > 0 || isRealWork(state))
    .map((state) => summarizeSession(stateInBrief(project, state)));
  return {
    settled: summaries.filter((summary) => summary.real && !liveIds.has(summary.id)),
    running,
    all: [...running, ...summaries.filter(({ id }) => !running.some((summary) => summary.id === id))],
    taken: new Set(live.flatMap((state) => state.ancestors)),
  };
}

/**
 * The latest real work that was not closed: interactive before headless of the same day, then the work that this
 * branch names, then this folder and branch before others.
 */
export function pickLatestWork(
  project: Project,
  summaries: SessionSummary[],
  folder: string,
): SessionSummary | undefined {
  const { branch } = project.position();
  const yields = (summary: SessionSummary): boolean =>
    summary.headless && summaries.some((other) => !other.headless && summary.lastAt - other.lastAt < DAY);
  const isNamed = workBranchTest(project)(branch);
  const fitOf = (summary: SessionSummary): number =>
    (isNamed && summaryBranch(summary) === branch ? 4 : 0) +
    (summary.folder === folder ? 2 : 0) +
    (!summary.branch || summary.branch === branch || summaryBranch(summary) === branch ? 1 : 0);
  const closed = piecesOf(project, summaries)
    .filter(isClosed)
    .flatMap(({ sessions }) => sessions);
  return newestFirst(summaries.filter((summary) => !yields(summary) && !closed.includes(summary.id))).sort(
    (a, b) => fitOf(b) - fitOf(a),
  )[0];
}

/** With no memory yet: the host's latest log of real work here, read without storing anything. */
export function findLatestHostWork(project: Project, cwd: string, skipped: string[]): Session | undefined {
  const { deadline } = project;
  let tried = 0;
  for (const { entry, host, writtenAt } of listHostLogs(project, cwd)) {
    if (Date.now() > deadline || Date.now() - writtenAt > project.settings.retentionDays * DAY) break;
    const { id } = entry;
    if (skipped.includes(id) || project.memory.has(`sessions/${id}`)) continue;
    if (host.isRunning?.(id) || isStoredElsewhere(project, id)) continue;
    const session = sync(loadOpenSession(project, entry, 'read'), deadline);
    if (isRealWork(session.latest)) return session;
    if (++tried === MOST_LOGS_TRIED) break;
  }
  return undefined;
}

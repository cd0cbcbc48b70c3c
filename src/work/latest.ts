import { sync } from '../journal/catch-up.ts';
import { listHostLogs } from '../journal/host-logs.ts';
import { loadOpenSession, openSession } from '../journal/open.ts';
import type { Session } from '../journal/session.ts';
import { isRunning } from '../journal/status.ts';
import { listOpenSessions, type OpenSession } from '../store/open-sessions.ts';
import { isStoredElsewhere } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { hasExpired } from '../store/settings.ts';
import { DAY } from '../text/time.ts';
import { findPiece, isWorkBranch, listPieces, type Piece } from './pieces.ts';
import type { Row } from './session-index.ts';
import { newestFirst, openIndex } from './session-index.ts';
import { isClosed } from './standing.ts';
import { branchOf, isRealWork, memberId } from './state.ts';
import { type SessionSummary, summarizeWork } from './summary.ts';

const MOST_RUNNING = 6;
const MOST_LOGS_TRIED = 10;
/** An older log is history for `import`, and no work to carry on. */
const OLDEST_LOG = 90 * DAY;

/** The sessions around one that is starting, or around a command. */
export interface SessionList {
  /** This work tree's real work that is not running, newest first. */
  settled: Row[];
  running: (Row & SessionSummary)[];
  /** Members of the pieces that a running session has joined. */
  taken: Set<string>;
}

export function listSessions(
  project: Project,
  ownId: string | undefined,
  entries: OpenSession[] = listOpenSessions(project.root),
): SessionList {
  const index = openIndex(project);
  const rows = index.rows.filter(({ id, place }) => id !== ownId && place.root === project.root);
  // A session that has run for long without a turn still has its entry.
  const mayRun = [
    ...entries,
    ...rows.slice(0, 2 * MOST_RUNNING).filter(({ id }) => !entries.some((entry) => entry.id === id)),
  ];
  const liveIds = new Set(mayRun.filter((each) => each.id !== ownId && isRunning(each)).map(({ id }) => id));
  // A running session's turn may be long, so its files come from its log and not from its last Stop.
  const live = [...liveIds]
    .slice(0, MOST_RUNNING)
    .flatMap((id) => openSession(project, id, 'read', Math.min(project.deadline, Date.now() + 100)) ?? [])
    .filter(({ latest }) => latest.turn > 0 || latest.works.length || isRealWork(latest));
  for (const session of live) index.note(session);
  const joined = live
    .filter(({ latest }) => latest.works.length)
    .map(({ latest }) => findPiece(project, memberId(latest)));
  return {
    settled: rows.filter(({ id, real, ended }) => real && (!liveIds.has(id) || ended)),
    running: live.flatMap(({ latest }) => {
      const row = index.find(memberId(latest));
      const { title, files, spec } = summarizeWork(latest);
      return row && (latest.turn > 0 || row.real) ? [{ ...row, title, files, spec }] : [];
    }),
    taken: new Set(joined.flatMap((piece) => piece?.members.map(({ member }) => member) ?? [])),
  };
}

/**
 * The latest real work that was not closed: interactive before headless of the same day, then the work that this
 * branch names, then this folder and branch before others.
 */
export function pickLatestWork(project: Project, rows: Row[], folder: string): Row | undefined {
  const { branch } = project.position();
  const attendedAt = rows.reduce((latest, row) => (row.headless ? latest : Math.max(latest, row.lastAt)), -DAY);
  const isNamed = isWorkBranch(project, branch);
  const fitOf = (row: Row): number =>
    (isNamed && branchOf(row) === branch ? 4 : 0) +
    (row.folder === folder ? 2 : 0) +
    (!row.branch || row.branch === branch || branchOf(row) === branch ? 1 : 0);
  return newestFirst(rows.filter((row) => !row.headless || row.lastAt - attendedAt >= DAY))
    .sort((a, b) => fitOf(b) - fitOf(a))
    .find(({ member }) => {
      const piece = findPiece(project, member);
      return !piece || !isClosed(piece);
    });
}

/** The work that this branch names, where it was last worked on in another work tree, which may be gone by now. */
export function findWorkElsewhere(project: Project): Row | undefined {
  const { branch } = project.position();
  if (!isWorkBranch(project, branch)) return undefined;
  const isIt = (piece: Piece): boolean =>
    piece.head.real && piece.branch === branch && piece.head.place.root !== project.root && !isClosed(piece);
  return listPieces(project).find(isIt)?.head;
}

/** With no memory yet: the host's latest log of real work here, read without storing anything. */
export function findLatestHostWork(project: Project, cwd: string, skipped: string[]): Session | undefined {
  const { deadline } = project;
  let tried = 0;
  for (const { entry, host, writtenAt } of listHostLogs(project, cwd)) {
    if (Date.now() > deadline || Date.now() - writtenAt > OLDEST_LOG || hasExpired(project, writtenAt)) break;
    const { id } = entry;
    if (skipped.includes(id) || project.memory.has(`sessions/${id}`)) continue;
    if (host.isRunning?.(id) || isStoredElsewhere(project, id)) continue;
    const session = sync(loadOpenSession(project, entry, 'read'), deadline);
    if (isRealWork(session.latest)) return session;
    if (++tried === MOST_LOGS_TRIED) break;
  }
  return undefined;
}

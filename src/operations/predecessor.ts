import { type Card, cardOf } from '../session/card.ts';
import { isRealWork } from '../session/state.ts';
import { isStoredElsewhere } from '../store/archive.ts';
import { newestFirst, recentCards } from '../store/cards.ts';
import type { Project } from '../store/project.ts';
import type { Session } from '../store/session.ts';
import { type Ticket, ticketsFor } from '../store/tickets.ts';
import { DAY } from '../text/time.ts';
import { catchUp, openTicket } from './checkpoint.ts';
import { hostLogsOf } from './host-logs.ts';
import { isRunning, openById } from './inheritance.ts';

const MOST_RUNNING = 6;
const MOST_LOGS_TRIED = 10;

/** The sessions around one that is starting, or around a command. */
export interface Neighbours {
  /** Real work that is not running, newest first. */
  settled: Card[];
  running: Card[];
  /** Sessions whose work a running one has taken over. */
  taken: Set<string>;
}

export function neighboursOf(
  project: Project,
  ownId: string | undefined,
  deadline: number,
  tickets: Ticket[] = ticketsFor(project.root),
): Neighbours {
  const cards = recentCards(project).filter((card) => card.id !== ownId);
  const liveIds = new Set(
    [...tickets, ...cards].filter((entry) => entry.id !== ownId && isRunning(entry)).map(({ id }) => id),
  );
  // A running session's turn may be long, so its files come from its log and not from its last Stop.
  const live = [...liveIds].slice(0, MOST_RUNNING).flatMap((id) => {
    const session = openById(project, id, 'read');
    return session ? [catchUp(session, Math.min(deadline, Date.now() + 100)).latest.state] : [];
  });
  return {
    settled: cards.filter((card) => card.real && !liveIds.has(card.id)),
    running: live.filter((state) => state.turn > 0 || isRealWork(state)).map(cardOf),
    taken: new Set(live.flatMap((state) => state.ancestors)),
  };
}

/** The latest real work: interactive before headless of the same day, then this folder and branch before others. */
export function latestWork(project: Project, cards: Card[], folder: string): Card | undefined {
  const { branch } = project.position();
  const yields = (card: Card): boolean =>
    card.headless && cards.some((other) => !other.headless && card.lastAt - other.lastAt < DAY);
  const fitOf = (card: Card): number =>
    (card.folder === folder ? 2 : 0) + (!card.branch || card.branch === branch ? 1 : 0);
  return newestFirst(cards.filter((card) => !yields(card))).sort((a, b) => fitOf(b) - fitOf(a))[0];
}

/** With no memory yet: the host's latest log of real work here, read without storing anything. */
export function latestHostWork(
  project: Project,
  cwd: string,
  skipped: string[],
  deadline: number,
): Session | undefined {
  let tried = 0;
  for (const { ticket, host, writtenAt } of hostLogsOf(project, cwd)) {
    if (Date.now() > deadline || Date.now() - writtenAt > project.settings.retentionDays * DAY) break;
    const { id } = ticket;
    if (skipped.includes(id) || project.memory.has(`sessions/${id}`)) continue;
    if (host.isRunning(id) || isStoredElsewhere(project, id)) continue;
    const session = openTicket(project, ticket, 'read');
    if (isRealWork(catchUp(session, deadline).latest.state)) return session;
    if (++tried === MOST_LOGS_TRIED) break;
  }
  return undefined;
}

import { isAmong } from '../briefing/files.ts';
import { listCatalogue } from '../memory/catalogue.ts';
import type { CommandContext } from '../memory/context.ts';
import { withoutRemoved } from '../memory/overrides.ts';
import type { Reach } from '../memory/reach.ts';
import { projectsInReach } from '../memory/reach.ts';
import { personsPart, stateInBrief } from '../memory/session-md.ts';
import { sessionStatus } from '../memory/status.ts';
import { sync } from '../memory/sync.ts';
import { isBare } from '../session/answers.ts';
import { findLeftToDo, sessionTitle } from '../session/requests.ts';
import { isRealWork, listNextSteps, noteTexts, type State } from '../session/state.ts';
import { isImported } from '../store/archive.ts';
import type { Session } from '../store/session.ts';
import { newestFirst } from '../store/session-index.ts';
import { listSome } from '../text/clip.ts';
import type { Period } from '../text/period.ts';
import { isWithin, readPeriod } from '../text/period.ts';
import { inline } from '../text/plain.ts';
import { iso } from '../text/time.ts';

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
}

export const toHistoryEntry = (state: State): HistoryEntry => ({
  id: state.id,
  task: inline(sessionTitle(state), 300),
  host: state.source,
  lastActive: iso(state.lastAt),
  state: state.source === 'cli' ? 'saved' : sessionStatus(state),
  branch: state.branch ?? null,
  turns: state.turn,
  files: state.files.map(({ path }) => path).reverse(),
  realWork: isRealWork(state),
  workTree: state.roots[0] ?? null,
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
  const changes = uncommitted.length && !isImported(session) ? session.project.git.changes() : undefined;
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

/** Past sessions, the latest first. Within a period, each also says what was asked, committed and left open. */
export function history(
  { project }: CommandContext,
  { limit, ...reach }: Reach & { limit?: number } = {},
): (HistoryEntry & Partial<StandUp>)[] {
  const period = readPeriod(reach, Date.now());
  const hasPeriod = (reach.since ?? reach.until) !== undefined;
  const rows = projectsInReach(project, reach).flatMap(listCatalogue);
  const entries: (HistoryEntry & Partial<StandUp>)[] = [];
  const continued = new Set<string>();
  for (const { session, startedAt, lastAt } of newestFirst(rows)) {
    if (entries.length === limit || lastAt < period.since) break;
    if (startedAt > period.until) continue;
    const loaded = session.copy().load();
    const { latest } = loaded.state.ended || isImported(session) ? loaded : sync(loaded);
    if (reach.branch !== undefined && ![latest.branch, latest.workBranch].includes(reach.branch)) continue;
    const state = hasPeriod
      ? withoutRemoved(session.project, personsPart(latest))
      : stateInBrief(session.project, latest);
    const standUp = hasPeriod ? standUpOf(session, state, period) : undefined;
    entries.push({ ...toHistoryEntry(state), ...standUp, ...(standUp && continued.has(state.id) ? { open: [] } : {}) });
    for (const id of state.ancestors) continued.add(id);
  }
  return entries;
}

import { messageOf } from '../errors.ts';
import { journalName } from '../journal/journal.ts';
import { SessionId } from '../journal/records.ts';
import { Session } from '../journal/session.ts';
import { ifAllowed, tryStat } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { isAlive } from '../system/processes.ts';
import { DAY } from '../text/time.ts';
import type { State } from '../work/state.ts';
import { SessionSummary, summarizeSession } from '../work/summary.ts';
import type { Project } from './project.ts';

// Hooks read only these few summaries, so their cost does not grow with the number of sessions.
const KEPT = { interactive: 10, headless: 4, trivial: 2, branches: 10, unfinished: 30 };
/** Work that nobody has touched for this long is no longer open. */
export const IDLE_LIMIT = 30 * DAY;

/** Whether only git can still tell that this work is finished. */
export const mayBeOpen = ({ progress, lastAt }: SessionSummary): boolean =>
  Boolean(progress?.changedAt && (progress.pending || !progress.committed)) && Date.now() - lastAt < IDLE_LIMIT;

const summaryName = (id: string): string => `recent/${id}.json`;

/** A session that another user wrote, as `sudo` leaves one, must not cost the others. */
const unlessDenied = <T>(project: Project, read: () => T): T | undefined =>
  ifAllowed(read, (error) => project.warn(`a session was skipped (${messageOf(error)}). Make it yours with chown.`));

export const newestFirst = <T extends { lastAt: number }>(list: T[]): T[] => list.sort((a, b) => b.lastAt - a.lastAt);

export const readSummary = (project: Project, id: string): SessionSummary | undefined =>
  project.memory.read(summaryName(id), SessionSummary);

/** Summaries as found on disk. Ask `isOwnSession` before believing one. */
export function readSummaries(project: Project): SessionSummary[] {
  const summaries = project.memory.list('recent').flatMap((name) => {
    const summary = unlessDenied(project, () => project.memory.read(`recent/${name}`, SessionSummary));
    return summary && name === `${summary.id}.json` && tryParse(SessionId, summary.id) ? [summary] : [];
  });
  return newestFirst(summaries);
}

export const isOwnSession = (project: Project, id: string): boolean =>
  Boolean(unlessDenied(project, () => project.memory.has(journalName(id)))) &&
  !project.isTracked(`sessions/${id}`) &&
  !project.isTracked(summaryName(id));

/** The ids of all stored sessions, most recently written first. */
export function storedIds(project: Project): string[] {
  return project.memory
    .list('sessions')
    .filter((id) => tryParse(SessionId, id) && isOwnSession(project, id))
    .map((id) => ({ id, at: tryStat(project.memory.pathOf(journalName(id)))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at)
    .map(({ id }) => id);
}

/** The summaries of recent sessions. They are only an index: without any, they are made again from the journals. */
export function recentSummaries(project: Project, except?: string): SessionSummary[] {
  const summaries = readSummaries(project).filter((summary) => isOwnSession(project, summary.id));
  const isWanted = (id: string): boolean => id !== except;
  const rebuilt = (id: string): SessionSummary => summarizeSession(new Session(project, id, 'read').load().state);
  if (!summaries.length)
    return newestFirst(storedIds(project).filter(isWanted).slice(0, KEPT.interactive).map(rebuilt));
  return summaries
    .filter(({ id }) => isWanted(id))
    .map((summary) => (summary.progress ? summary : rebuilt(summary.id)));
}

function pruneSummaries(project: Project, keep: string): void {
  const room = { ...KEPT };
  const places = new Set<string>();
  const summaries = readSummaries(project);
  const continued = new Set(summaries.flatMap(({ real, progress }) => (real && progress?.ancestors) || []));
  for (const summary of summaries) {
    const group = !summary.real ? 'trivial' : summary.headless ? 'headless' : 'interactive';
    const place = `${summary.branch}\n${summary.folder}`;
    const isLatestInPlace = group === 'interactive' && !places.has(place);
    if (isLatestInPlace) places.add(place);
    if (room[group]-- > 0 || (isLatestInPlace && room.branches-- > 0) || summary.id === keep) continue;
    if (mayBeOpen(summary) && !continued.has(summary.id) && room.unfinished-- > 0) continue;
    if ((summary.ended || !isAlive(summary.process)) && !project.isTracked(summaryName(summary.id)))
      project.memory.remove(summaryName(summary.id));
  }
}

export function writeSummary(project: Project, state: State): void {
  const isNew = !project.memory.has(summaryName(state.id));
  project.memory.write(summaryName(state.id), summarizeSession(state));
  if (isNew && project.memory.list('recent').length > KEPT.interactive + KEPT.trivial)
    pruneSummaries(project, state.id);
}

export function removeSession(project: Project, id: string): void {
  project.memory.remove(summaryName(id));
  project.memory.remove(`sessions/${id}`);
  project.own.remove(`sessions/${id}`);
  project.own.remove(`imported/sessions/${id}`);
}

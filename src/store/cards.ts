import { messageOf } from '../errors.ts';
import { Card, cardOf } from '../session/card.ts';
import { SessionId } from '../session/records.ts';
import { ifAllowed, statOf } from '../system/files.ts';
import { fit } from '../system/json.ts';
import { isAlive } from '../system/processes.ts';
import { journalName } from './journal.ts';
import type { Project } from './project.ts';
import { Session } from './session.ts';

// Hooks read only these few cards, so their cost does not grow with the number of sessions.
const KEPT = { interactive: 10, headless: 4, trivial: 2, branches: 10 };
const cardName = (id: string): string => `recent/${id}.json`;

/** A session that another user wrote, as `sudo` leaves one, must not cost the others. */
const unlessDenied = <T>(project: Project, read: () => T): T | undefined =>
  ifAllowed(read, (error) => project.warn(`a session was skipped (${messageOf(error)}). Make it yours with chown.`));

export const newestFirst = <T extends { lastAt: number }>(list: T[]): T[] => list.sort((a, b) => b.lastAt - a.lastAt);

/** Cards as found on disk. Ask `isOurs` before believing one. */
export function readCards(project: Project): Card[] {
  const cards = project.memory.list('recent').flatMap((name) => {
    const card = unlessDenied(project, () => project.memory.read(`recent/${name}`, Card));
    return card && name === `${card.id}.json` && fit(SessionId, card.id) ? [card] : [];
  });
  return newestFirst(cards);
}

export const isOurs = (project: Project, id: string): boolean =>
  Boolean(unlessDenied(project, () => project.memory.has(journalName(id)))) &&
  !project.isTracked(`sessions/${id}`) &&
  !project.isTracked(cardName(id));

/** The ids of all stored sessions, most recently written first. */
export function storedIds(project: Project): string[] {
  return project.memory
    .list('sessions')
    .filter((id) => fit(SessionId, id) && isOurs(project, id))
    .map((id) => ({ id, at: statOf(project.memory.pathOf(journalName(id)))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at)
    .map(({ id }) => id);
}

/** The cards of recent sessions. They are only an index: without any, they are made again from the journals. */
export function recentCards(project: Project): Card[] {
  const cards = readCards(project).filter((card) => isOurs(project, card.id));
  if (cards.length) return cards;
  return newestFirst(
    storedIds(project)
      .slice(0, KEPT.interactive)
      .map((id) => cardOf(new Session(project, id, 'read').load().state)),
  );
}

function pruneCards(project: Project, keep: string): void {
  const room = { ...KEPT };
  const places = new Set<string>();
  for (const card of readCards(project)) {
    const group = !card.real ? 'trivial' : card.headless ? 'headless' : 'interactive';
    const place = `${card.branch}\n${card.folder}`;
    const isLatestInPlace = group === 'interactive' && !places.has(place);
    if (isLatestInPlace) places.add(place);
    if (room[group]-- > 0 || (isLatestInPlace && room.branches-- > 0) || card.id === keep) continue;
    if ((card.ended || !isAlive(card.process)) && !project.isTracked(cardName(card.id)))
      project.memory.remove(cardName(card.id));
  }
}

export function writeCard({ project, state }: Session): void {
  const isNew = !project.memory.has(cardName(state.id));
  project.memory.write(cardName(state.id), cardOf(state));
  if (isNew && project.memory.list('recent').length > KEPT.interactive + KEPT.trivial) pruneCards(project, state.id);
}

export function removeSession(project: Project, id: string): void {
  project.memory.remove(cardName(id));
  project.memory.remove(`sessions/${id}`);
  project.own.remove(`sessions/${id}`);
}

import { refreshSessionFile } from '../facts/session-md.ts';
import { journalName } from '../journal/journal.ts';
import type { Folder } from '../store/folder.ts';
import { importedFolder } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { hasExpired } from '../store/settings.ts';
import { sample } from '../store/sweep.ts';
import { ifAllowed, tryStat } from '../system/files.ts';
import { count, listSome, shortId } from '../text/clip.ts';
import { listPieces } from './pieces.ts';
import { removeSessions } from './removal.ts';
import { openIndex } from './session-index.ts';
import { isUnfinished } from './standing.ts';

const MOST_PER_START = 60;

/** Removes sessions that are past `retentionDays`, if that is set, and says which. Saved notes are in the log of facts, and stay. */
export function expire(project: Project, current: string): string | undefined {
  const { retentionDays } = project.settings;
  if (retentionDays === null) return undefined;
  const index = openIndex(project);
  const isOld = (folder: Folder, id: string): boolean =>
    hasExpired(project, ifAllowed(() => tryStat(folder.pathOf(journalName(id))))?.mtimeMs ?? Date.now());
  const isNeeded = (id: string): boolean =>
    listPieces(project).some((piece) => piece.sessions.includes(id) && isUnfinished(piece));
  // Another work tree may have a setting of its own.
  const own = index.sessions.filter(
    ({ id, place, size }) => size && id !== current && (place.root ?? project.root) === project.root,
  );
  const imported = importedFolder(project);
  const expired = [
    ...sample(own, MOST_PER_START).filter(({ id, place }) => isOld(place.folder, id) && !isNeeded(id)),
    ...sample(imported.list('sessions'), MOST_PER_START)
      .filter((id) => isOld(imported, id))
      .map((id) => ({ id })),
  ].map(({ id }) => id);
  if (!expired.length) return undefined;
  removeSessions(project, expired);
  if (project.memory.has('.')) refreshSessionFile(project);
  return `removed ${count(expired.length, 'finished session')} idle for over ${count(retentionDays, 'day')}, as retentionDays asks: ${listSome(expired.map(shortId), 5)}`;
}

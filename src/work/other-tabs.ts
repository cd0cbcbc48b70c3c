import type { Session } from '../journal/session.ts';
import { listNotices, queueNotices } from '../store/notices.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import { listOpenSessionsAround } from '../store/open-sessions.ts';
import { pieceOf } from './pieces.ts';
import { openIndex } from './session-index.ts';

/** The last moment at which an open session knew all that its piece's other sessions had done. */
export const knownUntil = (entry: OpenSession): number => entry.caughtUpAt ?? entry.at;

/** Leaves a mark for each open session on the same piece of work, so that its next prompt catches up. */
export function alertOtherTabs(session: Session): void {
  const { project, id, latest: state } = session;
  const piece = pieceOf(session);
  for (const entry of listOpenSessionsAround(project.root, piece?.sessions ?? [], id)) {
    if (entry.ended || (entry.headless && !project.settings.unattended) || state.lastAt <= knownUntil(entry)) continue;
    const row = openIndex(project).sessions.find((other) => other.id === entry.id);
    // Until a tab has work of its own, the work that it was briefed with counts.
    const briefed = row?.real || row?.works.length || entry.briefedAsFinished ? undefined : entry.briefedFrom;
    const isConcerned = piece?.has(row?.member) || piece?.has(briefed);
    if (isConcerned && !listNotices(entry.id, 'catch-up').includes(id))
      queueNotices(entry.id, [{ kind: 'catch-up', text: id }]);
  }
}

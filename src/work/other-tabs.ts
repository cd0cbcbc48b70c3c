import type { Session } from '../journal/session.ts';
import { listCarriers, queueNotices } from '../store/notices.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import { listOpenSessionsAround } from '../store/open-sessions.ts';
import { readSummary } from '../store/session-index.ts';

/** The last moment at which an open session knew all that its piece's other sessions had done. */
export const knownUntil = (entry: OpenSession): number => entry.caughtUpAt ?? entry.at;

/** Leaves a mark for each open session on the same piece of work, so that its next prompt catches up. */
export function alertOtherTabs({ project, id, latest: state }: Session): void {
  const line = [id, ...state.ancestors];
  for (const entry of listOpenSessionsAround(project.root, line, id)) {
    if (entry.ended || (entry.headless && !project.settings.unattended) || state.lastAt <= knownUntil(entry)) continue;
    const summary = entry.root === project.root ? readSummary(project, entry.id) : undefined;
    const theirs =
      summary?.real || summary?.progress?.ancestors.length
        ? (summary.progress?.ancestors ?? [])
        : [entry.briefedAsFinished ? undefined : entry.briefedFrom];
    if (![entry.id, ...theirs].some((other) => other && line.includes(other))) continue;
    if (!listCarriers(entry.id).includes(id)) queueNotices(entry.id, [{ kind: 'catch-up', text: id }]);
  }
}

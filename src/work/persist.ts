import { showInSessionFile } from '../facts/session-md.ts';
import type { Session } from '../journal/session.ts';
import { learnFromSummaries } from '../learning/summaries.ts';
import { mirrorJournal } from '../store/places.ts';
import { factLog } from '../store/store.ts';
import { alertOtherTabs } from './other-tabs.ts';
import { openIndex } from './session-index.ts';
import { refreshStatusLine } from './status-line.ts';

/** Brings all that derives from a journal up to date: the cached state, the index, the copies and SESSION.md. */
export function persist(session: Session, { askGit = false } = {}): void {
  const { project } = session;
  if (!session.canWrite) return;
  while (session.flush()) {
    session.attempt(() =>
      project.tryDerived(() => {
        mirrorJournal(project, session.id);
        learnFromSummaries(session);
        if (project.isHurried) return;
        factLog(project).mirror();
        showInSessionFile(session, askGit);
        project.tryInUserFolder(() => alertOtherTabs(session));
        project.tryInUserFolder(() => refreshStatusLine(session));
        openIndex(project).save();
      }),
    );
    // Hooks overlap. If one has journalled more meanwhile, we may just have replaced its newer files, so we write again.
    if (session.refresh()) factLog(project).reload();
  }
}

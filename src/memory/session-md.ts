import { renderSessionFile } from '../briefing/session-file.ts';
import { activeDecisions, mergeDecisions } from '../decisions/decision.ts';
import { copiedSharedDecisions, pinnedDecisions } from '../decisions/registry.ts';
import { emptyState, isRealWork, type State } from '../session/state.ts';
import { overrideLog } from '../store/overrides.ts';
import type { Project } from '../store/project.ts';
import { Session } from '../store/session.ts';
import { readSessionFile, type SessionFile, type Shown, writeSessionFile } from '../store/session-file.ts';
import { isOwnSession, recentSummaries } from '../store/session-index.ts';
import { DAY } from '../text/time.ts';
import { applyOverrides, toOverrides } from './overrides.ts';

const NO_SESSION = '-';

const rankOf = (state: State): string => (!isRealWork(state) ? 'trivial' : state.headless ? 'headless' : 'interactive');

function displaces(state: State, shown: Shown | undefined): boolean {
  if (!shown || shown.id === state.id || shown.rank === 'trivial') return true;
  const rank = rankOf(state);
  const yields = rank === 'headless' && shown.rank === 'interactive' && state.lastAt - shown.lastAt < DAY;
  return rank !== 'trivial' && !yields && state.lastAt >= shown.lastAt;
}

function write(project: Project, file: SessionFile, state: State): void {
  // The notes are safe in their log before the file that holds them is replaced.
  for (const override of toOverrides(project, file.added)) overrideLog(project).add(override);
  const decisions = activeDecisions(mergeDecisions([...pinnedDecisions(project), ...copiedSharedDecisions(project)]));
  const text = renderSessionFile(project.name, applyOverrides(project, state), decisions);
  writeSessionFile(project, file, text, { id: state.id, lastAt: state.lastAt, rank: rankOf(state) });
}

/** Puts a session into SESSION.md, unless the file shows work that outranks it. */
export function showInSessionFile({ project, latest: state }: Session, askGit: boolean): void {
  const file = readSessionFile(project, askGit);
  if (file && displaces(state, file.shown)) write(project, file, state);
}

/** Writes SESSION.md again after a change that belongs to no session, such as a pinned decision. */
export function refreshSessionFile(project: Project): void {
  const file = readSessionFile(project, true);
  const id =
    file?.shown && isOwnSession(project, file.shown.id)
      ? file.shown.id
      : recentSummaries(project).find((summary) => summary.real)?.id;
  if (file) write(project, file, id ? new Session(project, id, 'read').load().state : emptyState(NO_SESSION));
}

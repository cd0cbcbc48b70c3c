import { renderSessionFile } from '../briefing/session-file.ts';
import { merged, standing } from '../decisions/decision.ts';
import { copiedSharedDecisions, pinnedDecisions } from '../decisions/registry.ts';
import { emptyState, isRealWork, type State } from '../session/state.ts';
import { isOurs, recentCards } from '../store/cards.ts';
import { marksOf } from '../store/marks.ts';
import type { Project } from '../store/project.ts';
import { Session } from '../store/session.ts';
import { readSessionFile, type SessionFile, type Shown, writeSessionFile } from '../store/session-file.ts';
import { DAY } from '../text/time.ts';
import { noteMarks, viewOf } from './view.ts';

const NO_SESSION = '-';

const rankOf = (state: State): string => (!isRealWork(state) ? 'trivial' : state.headless ? 'headless' : 'interactive');

function displaces(state: State, shown: Shown | undefined): boolean {
  if (!shown || shown.id === state.id || shown.rank === 'trivial') return true;
  const rank = rankOf(state);
  const yields = rank === 'headless' && shown.rank === 'interactive' && state.lastAt - shown.lastAt < DAY;
  return rank !== 'trivial' && !yields && state.lastAt >= shown.lastAt;
}

function write(project: Project, file: SessionFile, state: State): void {
  // The notes are safe in their ledger before the file that holds them is replaced.
  for (const mark of noteMarks(project, file.added)) marksOf(project).add(mark);
  const decisions = standing(merged([...pinnedDecisions(project), ...copiedSharedDecisions(project)]));
  const text = renderSessionFile(project.name, viewOf(project, state), decisions);
  writeSessionFile(project, file, text, { id: state.id, lastAt: state.lastAt, rank: rankOf(state) });
}

/** Puts a session into SESSION.md, unless the file shows work that outranks it. */
export function showInSessionFile({ project, state }: Session, askGit: boolean): void {
  const file = readSessionFile(project, askGit);
  if (file && displaces(state, file.shown)) write(project, file, state);
}

/** Writes SESSION.md again after a change that belongs to no session, such as a pinned decision. */
export function refreshSessionFile(project: Project): void {
  const file = readSessionFile(project, true);
  const id =
    file?.shown && isOurs(project, file.shown.id) ? file.shown.id : recentCards(project).find((card) => card.real)?.id;
  if (file) write(project, file, id ? new Session(project, id, 'read').load().state : emptyState(NO_SESSION));
}

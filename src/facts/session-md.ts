import { renderSessionFile } from '../briefing/session-file.ts';
import type { Session } from '../journal/session.ts';
import { listSiblings } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { DAY } from '../text/time.ts';
import { workState } from '../work/pieces.ts';
import { openIndex } from '../work/session-index.ts';
import { listOpenPieces } from '../work/standing.ts';
import type { State } from '../work/state.ts';
import { isRealWork } from '../work/state.ts';
import { activeDecisions, mergeDecisions } from './decision.ts';
import { entriesByHand } from './hand-notes.ts';
import { listLastingRules } from './lasting-rules.ts';
import { copiedSharedDecisions, pinnedDecisions } from './pinned.ts';
import type { SessionFile, Shown } from './session-file.ts';
import { readSessionFile, writeSessionFile } from './session-file.ts';

const NO_SESSION = '-';

const rankOf = (state: State): string => (!isRealWork(state) ? 'trivial' : state.headless ? 'headless' : 'interactive');

function displaces(state: State, shown: Shown | undefined): boolean {
  if (!shown || shown.id === state.id || shown.rank === 'trivial') return true;
  const rank = rankOf(state);
  const yields = rank === 'headless' && shown.rank === 'interactive' && state.lastAt - shown.lastAt < DAY;
  return rank !== 'trivial' && !yields && state.lastAt >= shown.lastAt;
}

function write(project: Project, file: SessionFile, session: Session | undefined): void {
  // The lines added by hand are safe in the log before the file that holds them is replaced.
  factLog(project).add(entriesByHand(project, file.added));
  const state = workState(project, session);
  const decisions = activeDecisions(mergeDecisions([...pinnedDecisions(project), ...copiedSharedDecisions(project)]));
  const text = renderSessionFile(project.name, state, decisions, listLastingRules(project));
  writeSessionFile(project, file, text, { id: state.id || NO_SESSION, lastAt: state.lastAt, rank: rankOf(state) });
}

/** Puts a session into SESSION.md, unless the file shows work that outranks it. */
export function showInSessionFile(session: Session, askGit: boolean): void {
  const file = readSessionFile(session.project, askGit);
  if (file && displaces(session.latest, file.shown)) write(session.project, file, session);
}

/** Makes SESSION.md show the work that is being told of. It may show later work, from another branch. */
export function putInSessionFile(session: Session): void {
  const { project, latest: state, folder, isStored } = session;
  const file = isStored && folder === project.memory && isRealWork(state) ? readSessionFile(project, false) : undefined;
  if (file?.shown && file.shown.id !== state.id) write(project, file, session);
}

/** Writes SESSION.md again after a change that belongs to no session, such as a pinned decision. */
export function refreshSessionFile(project: Project): void {
  const file = readSessionFile(project, true);
  const index = openIndex(project);
  const rows = index.sessions.filter(({ place }) => place.root === project.root);
  const row = rows.find(({ id }) => id === file?.shown?.id) ?? rows.find(({ real }) => real);
  if (file) project.tryDerived(() => write(project, file, row && index.load(row)));
}

/** The same in each of the repository's work trees that has memory, after something was taken out. */
export function refreshSessionFiles(project: Project): void {
  for (const tree of [project, ...listSiblings(project)])
    if (tree.memory.has('.')) tree.tryInUserFolder(() => refreshSessionFile(tree));
  // Whatever has to be made again is made now, so that the next start does not wait for it.
  listOpenPieces(project);
  openIndex(project).save();
}

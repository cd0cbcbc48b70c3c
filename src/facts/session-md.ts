import { renderSessionFile } from '../briefing/session-file.ts';
import { Session } from '../journal/session.ts';
import { dropCatalogues } from '../store/archive.ts';
import type { Project } from '../store/project.ts';
import { isOwnSession, readSummaries, recentSummaries, writeSummary } from '../store/session-index.ts';
import { DAY } from '../text/time.ts';
import { latestRequests } from '../work/requests.ts';
import { emptyState, isRealWork, type State } from '../work/state.ts';
import { activeDecisions, mergeDecisions } from './decision.ts';
import { listLastingRules } from './lasting-rules.ts';
import { overrideLog } from './overrides.ts';
import { copiedSharedDecisions, pinnedDecisions } from './pinned.ts';
import { readSessionFile, type SessionFile, type Shown, writeSessionFile } from './session-file.ts';
import { applyOverrides, toOverrides, withoutRemoved } from './shown.ts';

const NO_SESSION = '-';

const rankOf = (state: State): string => (!isRealWork(state) ? 'trivial' : state.headless ? 'headless' : 'interactive');

function displaces(state: State, shown: Shown | undefined): boolean {
  if (!shown || shown.id === state.id || shown.rank === 'trivial') return true;
  const rank = rankOf(state);
  const yields = rank === 'headless' && shown.rank === 'interactive' && state.lastAt - shown.lastAt < DAY;
  return rank !== 'trivial' && !yields && state.lastAt >= shown.lastAt;
}

// Stop writes the index and SESSION.md on every turn, and neither quotes the agent's earlier words.
export const personsPart = (state: State): State => ({
  ...state,
  messages: state.messages.filter(({ who }) => who === 'person'),
});

/** As much of a state as its entry in the index is made from. */
export const stateInBrief = (project: Project, state: State): State =>
  withoutRemoved(project, {
    ...state,
    messages: [...new Set([...personsPart(state).messages.slice(0, 12), ...latestRequests(state)])],
  });

function write(project: Project, file: SessionFile, state: State): void {
  // The notes are safe in their log before the file that holds them is replaced.
  for (const override of toOverrides(project, file.added)) overrideLog(project).add(override);
  const decisions = activeDecisions(mergeDecisions([...pinnedDecisions(project), ...copiedSharedDecisions(project)]));
  const text = renderSessionFile(
    project.name,
    applyOverrides(project, personsPart(state)),
    decisions,
    listLastingRules(project),
  );
  writeSessionFile(project, file, text, { id: state.id, lastAt: state.lastAt, rank: rankOf(state) });
}

/** Puts a session into SESSION.md, unless the file shows work that outranks it. */
export function showInSessionFile({ project, latest: state }: Session, askGit: boolean): void {
  const file = readSessionFile(project, askGit);
  if (file && displaces(state, file.shown)) write(project, file, state);
}

/** Makes SESSION.md show the work that is being told of. It may show later work, from another branch. */
export function putInSessionFile({ project, latest: state, folder, isStored }: Session): void {
  const file = isStored && folder === project.memory && isRealWork(state) ? readSessionFile(project, false) : undefined;
  if (file?.shown && file.shown.id !== state.id) write(project, file, state);
}

/** Writes SESSION.md again after a change that belongs to no session, such as a pinned decision. */
export function refreshSessionFile(project: Project): void {
  const file = readSessionFile(project, true);
  const id =
    file?.shown && isOwnSession(project, file.shown.id)
      ? file.shown.id
      : recentSummaries(project).find((summary) => summary.real)?.id;
  if (file)
    project.tryDerived(() =>
      write(project, file, id ? new Session(project, id, 'read').load().state : emptyState(NO_SESSION)),
    );
}

/** Writes the index and SESSION.md again, after something was taken out of what they come from. */
export function refreshDerivedFiles(project: Project): void {
  dropCatalogues(project);
  for (const { id } of readSummaries(project))
    if (isOwnSession(project, id))
      writeSummary(project, stateInBrief(project, new Session(project, id, 'read').load().state));
  refreshSessionFile(project);
}

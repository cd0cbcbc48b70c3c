import { keepPicks } from '../briefing/curator/curation.ts';
import { readTarget } from '../handoff/target-files.ts';
import { renderHandoff } from '../handoff/texts.ts';
import { NOTE_LIMIT } from '../journal/sanitize.ts';
import type { Project } from '../store/project.ts';
import { clip } from '../text/clip.ts';
import type { State } from '../work/state.ts';
import type { SessionSummary } from '../work/summary.ts';
import type { HandEdit } from './hand-edits.ts';
import { withId } from './ids.ts';
import { listManualNotes, matchDropped, type Override, overrideLog } from './overrides.ts';
import { readWithdrawals } from './withdrawals.ts';
import type { IsWithdrawn } from './withdrawn.ts';
import { withoutWithdrawn, withoutWithdrawnText } from './withdrawn.ts';

export const toOverrides = (project: Project, edits: HandEdit[]): Override[] =>
  edits.flatMap(({ kind, text, replaces }): Override[] => [
    ...(replaces ? [{ type: 'done' as const, at: Date.now(), id: replaces }] : []),
    ...(text ? [{ type: 'note' as const, at: Date.now(), kind, text: clip(project.redact(text), NOTE_LIMIT) }] : []),
  ]);

/** A state as it may be passed on: without what was withdrawn, or came from a session that was dropped. */
export function withoutRemoved(project: Project, state: State, isWithdrawn = readWithdrawals(project)): State {
  const isDropped = matchDropped(overrideLog(project).read());
  const kept = <T extends { from?: string; at: number }>(records: T[]): T[] =>
    records.filter((each) => !isDropped(each));
  const { messages, notes, failures } = state;
  const curation = keepPicks(state.curation, (picked) =>
    isDropped({ from: picked.session, at: picked.at }) ? undefined : picked,
  );
  return withoutWithdrawn(
    { ...state, messages: kept(messages), notes: kept(notes), failures: kept(failures), curation },
    isWithdrawn,
  );
}

/** A state as it is shown: with the changes made by hand, and without what was withdrawn. */
export function applyOverrides(
  project: Project,
  state: State,
  unsaved: HandEdit[] = [],
  isWithdrawn?: IsWithdrawn,
): State {
  const overrides = [...overrideLog(project).read(), ...toOverrides(project, unsaved)];
  const closings = overrides.filter((override) => override.type === 'done');
  const standing = state.notes.filter(
    (note) => !closings.some(({ at, id }) => at >= note.at && withId(state.notes, id).includes(note)),
  );
  const byHand = listManualNotes(overrides, project.settings.retentionDays).filter(
    ({ id }) => !standing.some((note) => note.id === id),
  );
  return withoutRemoved(project, { ...state, notes: [...standing, ...byHand] }, isWithdrawn);
}

/** A topic's handoff, without what has been withdrawn since it was written. */
export function readHandoff(project: Project, folder: string, isWithdrawn = readWithdrawals(project)): string {
  const target = readTarget(project, folder);
  if (!target) return '';
  const scrub = (text: string): string =>
    isWithdrawn(text, target.at) ? '' : withoutWithdrawnText(isWithdrawn, text, target.at);
  const items = target.items.map((item) => ({ ...item, text: scrub(item.text) })).filter(({ text }) => text);
  const shown = { ...target, summary: scrub(target.summary), next: target.next.map(scrub).filter(Boolean), items };
  return project.redact(renderHandoff(shown));
}

export const applyOverridesToSummary = (project: Project, summary: SessionSummary): SessionSummary => ({
  ...summary,
  title: withoutWithdrawnText(readWithdrawals(project), summary.title, summary.lastAt),
});

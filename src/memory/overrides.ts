import { isForgotten, withoutForgotten, withoutForgottenText } from '../session/forget.ts';
import { withId } from '../session/ids.ts';
import { NOTE_LIMIT } from '../session/sanitize.ts';
import type { State } from '../session/state.ts';
import type { SessionSummary } from '../session/summary.ts';
import type { HandEdit } from '../store/hand-edits.ts';
import { listManualNotes, listTombstones, type Override, overrideLog } from '../store/overrides.ts';
import type { Project } from '../store/project.ts';
import { clip } from '../text/clip.ts';

export const toOverrides = (project: Project, edits: HandEdit[]): Override[] =>
  edits.flatMap(({ kind, text, replaces }): Override[] => [
    ...(replaces ? [{ type: 'done' as const, at: Date.now(), id: replaces }] : []),
    ...(text ? [{ type: 'note' as const, at: Date.now(), kind, text: clip(project.redact(text), NOTE_LIMIT) }] : []),
  ]);

/** A state as it is shown: with the changes made by hand, and without what was withdrawn. */
export function applyOverrides(project: Project, state: State, unsaved: HandEdit[] = []): State {
  const overrides = [...overrideLog(project).read(), ...toOverrides(project, unsaved)];
  const standing = state.notes.filter(
    (note) =>
      !overrides.some(
        (override) =>
          override.type === 'done' && override.at >= note.at && withId(state.notes, override.id).includes(note),
      ),
  );
  const byHand = listManualNotes(overrides, project.settings.retentionDays).filter(
    ({ id }) => !standing.some((note) => note.id === id),
  );
  return withoutForgotten({ ...state, notes: [...standing, ...byHand] }, listTombstones(overrides));
}

/** A stored handoff without the lines that have been withdrawn since. */
export function applyOverridesToText(project: Project, text: string): string {
  const tombstones = listTombstones(overrideLog(project).read());
  return text.replace(/^- .*\n/gm, (line) => (isForgotten(tombstones, line) ? '' : line));
}

export const applyOverridesToSummary = (project: Project, summary: SessionSummary): SessionSummary => ({
  ...summary,
  title: withoutForgottenText(listTombstones(overrideLog(project).read()), summary.title),
});

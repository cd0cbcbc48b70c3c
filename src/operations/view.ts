import { NOTE_LIMIT } from '../session/admit.ts';
import type { Card } from '../session/card.ts';
import { isForgotten, withoutForgotten, withoutForgottenText } from '../session/forget.ts';
import type { State } from '../session/state.ts';
import type { HandEdit } from '../store/hand-edits.ts';
import { handNotesIn, type Mark, marksOf, tombstonesIn } from '../store/marks.ts';
import type { Project } from '../store/project.ts';
import { clip } from '../text/clip.ts';

export const noteMarks = (project: Project, edits: HandEdit[]): Mark[] =>
  edits.flatMap(({ kind, text, replaces }): Mark[] => [
    ...(replaces ? [{ type: 'done' as const, at: Date.now(), id: replaces }] : []),
    ...(text ? [{ type: 'note' as const, at: Date.now(), kind, text: clip(project.redact(text), NOTE_LIMIT) }] : []),
  ]);

/** A state as it is shown: with the changes made by hand, and without what was withdrawn. */
export function viewOf(project: Project, state: State, unsaved: HandEdit[] = []): State {
  const marks = [...marksOf(project).read(), ...noteMarks(project, unsaved)];
  const standing = state.notes.filter(
    ({ id, at }) => !marks.some((mark) => mark.type === 'done' && mark.id === id && mark.at >= at),
  );
  const byHand = handNotesIn(marks, project.settings.retentionDays).filter(
    ({ id }) => !standing.some((note) => note.id === id),
  );
  return withoutForgotten({ ...state, notes: [...standing, ...byHand] }, tombstonesIn(marks));
}

/** A stored handoff without the lines that have been withdrawn since. */
export function viewOfText(project: Project, text: string): string {
  const tombstones = tombstonesIn(marksOf(project).read());
  return text.replace(/^- .*\n/gm, (line) => (isForgotten(tombstones, line) ? '' : line));
}

export const viewOfCard = (project: Project, card: Card): Card => ({
  ...card,
  title: withoutForgottenText(tombstonesIn(marksOf(project).read()), card.title),
});

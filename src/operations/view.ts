import { NOTE_LIMIT } from '../session/admit.ts';
import type { Card } from '../session/card.ts';
import { withoutForgotten, withoutForgottenText } from '../session/forget.ts';
import type { Item } from '../session/records.ts';
import type { State } from '../session/state.ts';
import { handNotesIn, type Mark, marksOf, tombstonesIn } from '../store/marks.ts';
import type { Project } from '../store/project.ts';
import { clip } from '../text/clip.ts';

export const noteMarks = (project: Project, added: Item[]): Mark[] =>
  added.map(({ kind, text }) => ({ type: 'note', at: Date.now(), kind, text: clip(project.redact(text), NOTE_LIMIT) }));

/** A state as it is shown: with the notes added by hand, and without what was withdrawn. */
export function viewOf(project: Project, state: State, unsaved: Item[] = []): State {
  const marks = [...marksOf(project).read(), ...noteMarks(project, unsaved)];
  const byHand = handNotesIn(marks, project.settings.retentionDays).filter(
    ({ id }) => !state.notes.some((note) => note.id === id),
  );
  return withoutForgotten({ ...state, notes: [...state.notes, ...byHand] }, tombstonesIn(marks));
}

export const viewOfCard = (project: Project, card: Card): Card => ({
  ...card,
  title: withoutForgottenText(tombstonesIn(marksOf(project).read()), card.title),
});

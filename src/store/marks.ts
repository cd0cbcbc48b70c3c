import * as z from 'zod/mini';
import type { Tombstone } from '../session/forget.ts';
import { idOf } from '../session/notes.ts';
import { ItemKind, type Note, Time } from '../session/records.ts';
import { later } from '../text/later.ts';
import { DAY } from '../text/time.ts';
import { Ledger } from './ledger.ts';
import type { Project } from './project.ts';

/** Facts about a work tree that belong to no one session. */
const Mark = later(() =>
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('forget'), at: Time, text: z.string() }),
    z.object({ type: z.literal('clear'), at: Time, logs: z.record(z.string(), z.number()) }),
    z.object({ type: z.literal('note'), at: Time, kind: ItemKind, text: z.string() }),
    z.object({ type: z.literal('done'), at: Time, id: z.string() }),
    z.object({ type: z.literal('recovered'), at: Time, session: z.string() }),
  ]),
);
export type Mark = z.infer<typeof Mark>;
export type Clearing = Extract<Mark, { type: 'clear' }>;

export const marksOf = (project: Project): Ledger<Mark> => new Ledger(project, 'marks.jsonl', project.own, Mark);

export const tombstonesIn = (marks: Mark[]): Tombstone[] => marks.filter((mark) => mark.type === 'forget');

export const lastClearing = (marks: Mark[]): Clearing | undefined => marks.findLast((mark) => mark.type === 'clear');

/** Lines that a person added to SESSION.md. Every session of the work tree gets them until they are closed or expire. */
export function handNotesIn(marks: Mark[], retentionDays: number): Note[] {
  const notes = new Map<string, Note>();
  for (const mark of marks) {
    if (mark.type === 'done') notes.delete(mark.id);
    if (mark.type === 'note' && Date.now() - mark.at < retentionDays * DAY) {
      notes.set(idOf(mark.text), {
        kind: mark.kind,
        text: mark.text,
        id: idOf(mark.text),
        at: mark.at,
        source: 'hand',
      });
    }
  }
  return [...notes.values()];
}

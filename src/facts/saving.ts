import type { Item, Note } from '../journal/records.ts';
import { cleanText } from '../journal/sanitize.ts';
import type { Session } from '../journal/session.ts';
import { withoutPrivate } from '../redact/redact.ts';
import { factLog } from '../store/store.ts';
import { memberId } from '../work/state.ts';
import { type Fact, newKey, retraction } from './fact.ts';

/** Saves notes for a session's piece of work. */
export function saveNotes(session: Session, items: Item[], more: Partial<Fact> = {}): Fact[] {
  const { project, state } = session;
  const facts = items.map(
    ({ kind, text }): Fact => ({
      key: newKey(),
      at: Date.now(),
      session: memberId(state),
      work: state.works[0],
      tree: project.tree,
      kind,
      text: cleanText(project.redact, withoutPrivate(text), 'item'),
      scope: 'work',
      source: 'saved',
      ...more,
    }),
  );
  factLog(project).add(facts);
  return facts;
}

/** Closes steps or other notes. The id keeps a later summary from opening one again. */
export function closeNotes(session: Session, notes: Pick<Note, 'id' | 'key'>[], at: number): void {
  const of = notes.flatMap(({ id, key }) => (key ? [id, key] : [id]));
  if (of.length) factLog(session.project).add([retraction('done', of, { session: memberId(session.state), at })]);
}

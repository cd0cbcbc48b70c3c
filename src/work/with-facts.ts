import type { Entry } from '../facts/fact.ts';
import { type Fact, isFact } from '../facts/fact.ts';
import { entriesOfTree } from '../facts/hand-notes.ts';
import { itemId, wordsId } from '../facts/ids.ts';
import type { FactLog } from '../facts/log.ts';
import type { HeldNote } from '../facts/notes.ts';
import { standingNotes, toNote } from '../facts/notes.ts';
import type { Task } from '../journal/records.ts';
import type { Row } from './session-index.ts';
import type { State } from './state.ts';
import { memberId, splitMemberId } from './state.ts';

export interface FactOwners {
  members: Pick<Row, 'member' | 'askedAt'>[];
  /** The work tree whose lines added by hand count. */
  tree: string;
  /** Lines added to SESSION.md that are not in the log yet. */
  unsaved?: Entry[];
  /** For how things stood at an earlier time. */
  until?: number;
}

/** A state with the notes that stand: its summaries', and those that its piece of work has saved. */
export function withFacts(state: State, log: FactLog, owners: FactOwners): State {
  const { members, tree, unsaved = [], until = Number.POSITIVE_INFINITY } = owners;
  const own = memberId(state);
  const ids = new Set([own, ...members.map(({ member }) => member)]);
  const entries = [...log.ofSessions([...ids]), ...entriesOfTree(log, tree), ...unsaved].filter(
    ({ at }) => at <= until,
  );
  const isRetracted = ({ key }: Fact): boolean =>
    log.naming(key).some(({ reason, at, session = own }) => reason !== 'done' || (at <= until && ids.has(session)));
  const saved = entries.filter(isFact).map((fact): HeldNote => ({ ...toNote(fact), isRetracted: isRetracted(fact) }));
  const closed = entries.flatMap((entry) =>
    !isFact(entry) && entry.reason === 'done'
      ? entry.of.map((id) => ({ id, at: entry.at, session: entry.session }))
      : [],
  );
  const askedAt = new Map(members.map(({ member, askedAt: at = 0 }) => [member, at]));
  const logged = state.notes.map((note) => ({ ...note, from: note.from ?? own }));
  const notes = standingNotes([...logged, ...saved], { lifted: state.lifted, closed, askedAt });
  const isClosed = ({ text }: Task): boolean =>
    closed.some(({ id, session }) => session && (id === itemId(text) || id === wordsId(text)));
  return {
    ...state,
    notes: notes.map((note) => ({
      ...note,
      from: note.from === own || !note.from ? undefined : splitMemberId(note.from).id,
    })),
    tasks: state.tasks.map((task) => (isClosed(task) ? { ...task, status: 'completed' } : task)),
    closed: closed.filter(({ session }) => session).map(({ id }) => id),
    noted: state.noted || saved.some(({ from }) => from === own),
  };
}

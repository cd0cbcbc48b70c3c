import { itemId } from '../facts/ids.ts';
import { identityOf, replacesList, withoutLifted } from '../facts/notes.ts';
import { obsoleteIds, parseBlock } from '../journal/checkpoint-block.ts';
import type { Item, Note } from '../journal/records.ts';
import type { State } from './state.ts';

/** Of summaries' notes. What was saved on purpose is in the log of facts, and has no limit. */
const MOST_OF_A_KIND = 60;
const MOST_LIFTED = 500;

/** Adds notes from the session's own log, less those that they replace. */
export function addNotes(state: State, notes: Note[]): void {
  const fresh = notes.filter(({ text }) => text);
  const identities = new Set(fresh.map(identityOf));
  const kept = state.notes.filter(
    (old) =>
      !(identities.has(identityOf(old)) && old.source === 'summary') && !fresh.some((note) => replacesList(note, old)),
  );
  const counts = new Map<string, number>();
  const isWithinLimit = ({ kind }: Note): boolean =>
    (counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind) ?? 0) <= MOST_OF_A_KIND;
  state.notes = [...kept, ...fresh].reverse().filter(isWithinLimit).reverse();
}

export function noteItems(state: State, items: Item[], source: Note['source'], at: number): void {
  addNotes(
    state,
    items.map((item) => ({ ...item, id: itemId(item.text), at, source })),
  );
  state.noted ||= items.length > 0;
}

/** Takes out what a block calls obsolete. */
export function noteObsolete(state: State, block: string, at: number): void {
  const marks = obsoleteIds(block).map((id) => ({ id, at }));
  state.lifted = [...state.lifted, ...marks].slice(-MOST_LIFTED);
  state.notes = withoutLifted(state.notes, marks);
}

export function noteBlock(state: State, block: string, at: number): void {
  noteObsolete(state, block, at);
  noteItems(state, parseBlock(block), 'summary', at);
}

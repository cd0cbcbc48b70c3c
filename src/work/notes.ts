import { itemId, itemKey, withId, wordsId } from '../facts/ids.ts';
import { obsoleteIds, parseBlock } from '../journal/checkpoint-block.ts';
import type { Item, Note, Task } from '../journal/records.ts';
import { shortHash } from '../text/words.ts';
import type { State } from './state.ts';

const MOST_OF_A_KIND = 60;
export const MOST_CLOSED = 200;

export const isOpenItem = ({ kind }: Item): boolean => kind === 'next' || kind === 'blocker';

/** The path and the reason in `src/cart.ts:12 — adding coupons`. */
export function splitFileNote(text: string): { path: string; line?: string; why: string } {
  const [, place = text, why = ''] = /^(.+?)(?:\s+[—–-]{1,2}\s+|:\s+)([\s\S]*)$/.exec(text) ?? [];
  const [, path = place, line] = /^(.+?)(?::(\d[\d-]*))?$/.exec(place.replaceAll('`', '')) ?? [];
  return { path, line, why };
}

function replaces(fresh: Note, old: Note): boolean {
  if (fresh.kind !== old.kind) return false;
  if (fresh.kind === 'file') return splitFileNote(fresh.text).path === splitFileNote(old.text).path;
  return itemKey(fresh.text) === itemKey(old.text);
}

/** Whether a summary only repeats something that is already known, such as a line of our own briefing. */
function isEcho(state: State, fresh: Note): boolean {
  if (isOpenItem(fresh)) return state.closed.includes(fresh.id) || state.closed.includes(wordsId(fresh.text));
  // An item that a summary repeats is as new as that summary, so that it still comes after one that it reverses.
  return state.notes.some(
    (old) => !isOpenItem(old) && old.source !== 'summary' && itemKey(old.text) === itemKey(fresh.text),
  );
}

export function addNotes(state: State, notes: Note[]): void {
  for (const note of notes) {
    const others = state.notes.filter((old) => !replaces(note, old));
    // Texts such as "a.b" and "a-b" have the same words, and are two items.
    const isTaken = others.some((old) => old.id === note.id && itemKey(old.text) !== itemKey(note.text));
    state.notes = [...others, isTaken ? { ...note, id: shortHash(itemKey(note.text)) } : note];
  }
  // What was saved on purpose outlasts what a summary said.
  for (const kind of new Set(notes.map((note) => note.kind))) {
    const ofKind = state.notes.filter((note) => note.kind === kind);
    const expendable = [
      ...ofKind.filter((note) => note.source !== 'saved'),
      ...ofKind.filter((note) => note.source === 'saved'),
    ];
    const dropped = expendable.slice(0, Math.max(0, ofKind.length - MOST_OF_A_KIND));
    state.notes = state.notes.filter((note) => !dropped.includes(note));
  }
}

/** Adds the items of a save or a checkpoint block. New steps, blockers or a new goal replace the earlier ones. */
export function noteItems(state: State, items: Item[], source: Note['source'], at: number): void {
  const branch = source === 'saved' ? state.branch : undefined;
  const given = items
    .filter(({ text }) => text)
    .map((item): Note => ({ ...item, id: itemId(item.text), at, source, branch }));
  const fresh = source === 'summary' ? given.filter((note) => !isEcho(state, note)) : given;
  // A summary that repeats a saved step leaves it saved.
  const kept = fresh.map(
    (note) => (source === 'summary' && state.notes.find((old) => old.id === note.id && old.source === 'saved')) || note,
  );
  const replaced = new Set(fresh.filter((note) => isOpenItem(note) || note.kind === 'goal').map((note) => note.kind));
  state.notes = state.notes.filter(
    (old) => !replaced.has(old.kind) || (old.kind === 'goal' && old.source === 'saved' && source === 'summary'),
  );
  addNotes(state, kept);
  state.noted ||= kept.length > 0;
}

export function closeItems(state: State, ids: string[]): void {
  const closed = ids.flatMap((id) =>
    withId<Note | Task>([...state.notes, ...state.tasks.map((task) => ({ ...task, id: itemId(task.text) }))], id),
  );
  state.notes = state.notes.filter((note) => !closed.includes(note));
  state.closed = [...state.closed, ...ids].slice(-MOST_CLOSED);
  for (const task of state.tasks) if (closed.some(({ text }) => text === task.text)) task.status = 'completed';
}

/** What a block calls obsolete goes, unless it was saved on purpose: that is marked. Returns those notes. */
export function noteObsolete(state: State, block: string, at: number): Note[] {
  const ids = obsoleteIds(block);
  state.lifted = [...state.lifted, ...ids.map((id) => ({ id, at }))].slice(-MOST_CLOSED);
  const obsolete = ids.flatMap((id) => withId(state.notes, id));
  const isDeliberate = (note: Note): boolean => note.source !== 'summary' && !isOpenItem(note);
  closeItems(
    state,
    obsolete.filter((note) => !isDeliberate(note)).map(({ id }) => id),
  );
  state.notes = state.notes.map((note) =>
    obsolete.includes(note) ? { ...note, liftedAt: note.liftedAt ?? at } : note,
  );
  return obsolete;
}

export function noteBlock(state: State, block: string, at: number): void {
  const obsolete = noteObsolete(state, block, at).map(({ text }) => itemKey(text));
  // An item under the id of one that we hold is that item, whatever its words.
  const asHeld = (item: Item & Pick<Note, 'echoOf'>): Item => {
    const held = state.notes.find(({ id, kind }) => id === item.echoOf && kind === item.kind);
    return held ? { kind: held.kind, text: held.text } : item;
  };
  const ids = obsoleteIds(block);
  const items = parseBlock(block).filter(
    ({ text, echoOf = '' }) => !obsolete.includes(itemKey(text)) && !ids.includes(echoOf),
  );
  noteItems(state, items.map(asHeld), 'summary', at);
}

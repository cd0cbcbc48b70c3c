import { coverage, isSimilar, normalize, shortHash } from '../text/words.ts';
import type { Item, Note } from './records.ts';
import type { State } from './state.ts';

const MOST_OF_A_KIND = 60;
const MOST_CLOSED = 200;

/** An item's id follows from its words, so it is the same in every session that carries it. */
export const itemId = (text: string): string => shortHash(normalize(text));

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
  return fresh.id === old.id;
}

/** Whether a summary only repeats something that is already known, such as a line of our own briefing. */
function isEcho(state: State, fresh: Note): boolean {
  if (isOpenItem(fresh)) return state.closed.includes(fresh.id);
  if (fresh.kind === 'file') return false;
  return state.notes.some(
    (old) =>
      !isOpenItem(old) &&
      (old.id === fresh.id || (isSimilar(old.text, fresh.text) && coverage(fresh.text, old.text) === 1)),
  );
}

export function addNotes(state: State, notes: Note[]): void {
  for (const note of notes) state.notes = [...state.notes.filter((old) => !replaces(note, old)), note];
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

/** Takes in a save or a checkpoint block. New steps, blockers or a new goal replace the earlier ones. */
export function noteItems(state: State, items: Item[], source: Note['source'], at: number): void {
  const given = items.filter(({ text }) => text).map((item): Note => ({ ...item, id: itemId(item.text), at, source }));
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
  state.notes = state.notes.filter((note) => !ids.includes(note.id));
  state.closed = [...state.closed, ...ids].slice(-MOST_CLOSED);
  for (const task of state.tasks) if (ids.includes(itemId(task.text))) task.status = 'completed';
}

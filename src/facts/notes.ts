import type { Item, Note } from '../journal/records.ts';
import { shortHash } from '../text/words.ts';
import type { Fact } from './fact.ts';
import { itemId, itemKey, wordsId } from './ids.ts';

// Which notes stand for a piece of work. They come from facts and from the summaries in its journals.

/** A note, and whether a retraction has taken it back. One that has been still replaced the list before it. */
export type HeldNote = Note & { isRetracted?: boolean };

export const isOpenItem = ({ kind }: Pick<Item, 'kind'>): boolean => kind === 'next' || kind === 'blocker';

/** The path and the reason in `src/cart.ts:12 — adding coupons`. */
export function splitFileNote(text: string): { path: string; line?: string; why: string } {
  const [, place = text, why = ''] = /^(.+?)(?:\s+[—–-]{1,2}\s+|:\s+)([\s\S]*)$/.exec(text) ?? [];
  const [, path = place, line] = /^(.+?)(?::(\d[\d-]*))?$/.exec(place.replaceAll('`', '')) ?? [];
  return { path, line, why };
}

/** Notes with one identity are one note, and the later replaces the earlier. */
export const identityOf = ({ kind, text }: Item): string =>
  `${kind} ${kind === 'file' ? splitFileNote(text).path : itemKey(text)}`;

/** Steps, blockers and the goal come as a list, which replaces the one before. Only a saved goal replaces a saved goal. */
export function replacesList(later: Note, old: Note): boolean {
  const isListed = ({ source }: Note): boolean => source === 'saved' || source === 'summary';
  if (later.kind !== old.kind || later.at <= old.at || !isListed(later) || old.source === 'hand') return false;
  return isOpenItem(old) || (old.kind === 'goal' && (later.source === 'saved' || old.source !== 'saved'));
}

export const toNote = ({ key, kind, text, at, source, branch, session }: Fact): Note => ({
  key,
  kind,
  text,
  at,
  id: itemId(text),
  source: source === 'hand' ? 'hand' : 'saved',
  branch,
  from: session,
});

export interface NoteContext {
  /** The ids that summaries have called obsolete, and those that were closed. */
  lifted: { id: string; at: number }[];
  closed: { id: string; at: number }[];
  /** When each session that was told to take up other work did so. The steps that it had by then are about its own. */
  askedAt: Map<string, number>;
}

/** A summary that repeats a note, or rewords it under its id, adds nothing but that the note still held then. */
function withoutEchoes(notes: HeldNote[]): { note: HeldNote; listedAt: number }[] {
  const held = new Map<string, { note: HeldNote; listedAt: number }>();
  for (const given of notes.toSorted((a, b) => a.at - b.at)) {
    const named = given.echoOf && [...held.values()].find(({ note }) => note.id === given.echoOf)?.note;
    const note = named && named.kind === given.kind ? { ...given, text: named.text, id: named.id } : given;
    const identity = identityOf(note);
    const old = held.get(identity)?.note;
    const isEcho =
      note.source === 'summary' && old && old.source !== 'summary' && itemKey(old.text) === itemKey(note.text);
    held.delete(identity);
    held.set(identity, { note: isEcho ? old : note, listedAt: note.at });
  }
  return [...held.values()];
}

/** Texts such as "a.b" and "a-b" have the same words, and are two items. */
function withDistinctIds(notes: Note[]): Note[] {
  const owners = new Map<string, string>();
  return notes.map((note) => {
    const key = itemKey(note.text);
    if (!owners.has(note.id)) owners.set(note.id, key);
    return owners.get(note.id) === key ? note : { ...note, id: shortHash(key) };
  });
}

/** When a note was closed or lifted, if it was. No summary can open a step again. */
const markOn = (note: Note, marks: NoteContext['closed']): number | undefined =>
  marks.find(
    ({ id, at }) =>
      (at >= note.at || (isOpenItem(note) && note.source !== 'saved' && note.source !== 'hand')) &&
      (id === note.id || id === note.echoOf || id === wordsId(note.text)),
  )?.at;

/** A summary may be wrong, so what it calls obsolete stays, with a mark, if that was saved on purpose and is no step. */
export const withoutLifted = (notes: Note[], lifted: NoteContext['lifted']): Note[] =>
  notes.flatMap((note) => {
    const liftedAt = note.liftedAt ?? markOn(note, lifted);
    if (liftedAt === undefined) return [note];
    return note.source === 'summary' || isOpenItem(note) ? [] : [{ ...note, liftedAt }];
  });

/** The notes that stand, oldest first. */
export function standingNotes(notes: HeldNote[], { lifted, closed, askedAt }: NoteContext): Note[] {
  const lists = notes.filter((note) => isOpenItem(note) || note.kind === 'goal').sort((a, b) => b.at - a.at);
  const isApart = ({ from = '', at }: Note): boolean => at < (askedAt.get(from) ?? 0);
  const isReplaced = (note: Note, at: number): boolean =>
    lists.some(
      (later) =>
        replacesList(later, { ...note, at }) &&
        (later.from === note.from || !isOpenItem(note) || !(isApart(later) || isApart({ ...note, at: later.at }))),
    );
  const standing = withoutEchoes(notes).flatMap(({ note: { isRetracted, ...note }, listedAt }) =>
    isRetracted || isReplaced(note, listedAt) || markOn(note, closed) !== undefined ? [] : [note],
  );
  return withDistinctIds(withoutLifted(standing, lifted).sort((a, b) => a.at - b.at));
}

// Up to 0.2, a session continued another by copying its text into an `inherit` event, and saved notes lay in `save`
// events. Journals are never rewritten for that: these are read as today's events and facts.

import * as z from 'zod/mini';
import type { Entry, Fact } from '../../facts/fact.ts';
import type { EventOf, SessionEvent } from '../../journal/events.ts';
import { FailedRun, type Item, Message, maybeText, Note, Time } from '../../journal/records.ts';
import type { MapText } from '../../journal/text-fields.ts';
import { mapText } from '../../journal/text-fields.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { memo } from '../../text/memo.ts';
import type { State } from '../../work/state.ts';
import { memberId } from '../../work/state.ts';
import { oldNoteKey, oldRetraction } from './records.ts';

export const OldEvent = lazySchema(() =>
  z.discriminatedUnion('type', [
    z.object({
      type: z.literal('inherit'),
      at: Time,
      from: z.array(z.string()),
      messages: z.array(z.extend(Message, { paste: maybeText })),
      notes: z.array(Note),
      failures: z.array(FailedRun),
      files: z.array(z.string()),
      why: z.optional(z.enum(['asked', 'branch'])),
    }),
    z.object({ type: z.literal('disown'), at: Time, ownWork: z.boolean() }),
  ]),
);
export type OldEvent = z.infer<typeof OldEvent>;
export type StoredEvent = SessionEvent | OldEvent;
type Inherit = Extract<OldEvent, { type: 'inherit' }>;

export const isOldEvent = (event: StoredEvent): event is OldEvent =>
  event.type === 'inherit' || event.type === 'disown';

/** What is known of the sessions that an old event names. */
export interface Sources {
  /** A session's stored events as JSON, if it is there. */
  textOf(id: string): string | undefined;
  wasCleared(id: string): boolean;
}

/** The part that a session was in at that time. */
function memberAt(id: string, time: number, sources: Sources): string {
  const splits = [...(sources.textOf(id) ?? '').matchAll(/"type":"disown","at":([\d.]+),"ownWork":true/g)];
  return memberId({ id, part: splits.filter(([, at]) => Number(at) < time).length });
}

/** An event with only the records that `keep` picks by the session that they came from. */
export const keepCopies = <T extends Inherit | EventOf<'copy'>>(event: T, keep: (from: string) => boolean): T => ({
  ...event,
  messages: event.messages.filter(({ from = '' }) => keep(from)),
  notes: event.notes.filter(({ from = '' }) => keep(from)),
  failures: event.failures.filter(({ from = '' }) => keep(from)),
});

function fromInherit(event: Inherit, id: string, sources: Sources): SessionEvent[] {
  const { at, from, why } = event;
  const isMissing = memo(200, (other) => other !== id && !sources.textOf(other) && !sources.wasCleared(other));
  const { messages, notes, failures } = keepCopies(event, isMissing);
  // A session that stood for the set-aside part of another names that one only in what it copied.
  const copied = event.messages.at(-1)?.from;
  const named = [from[0], from.at(-1), copied && !from.includes(copied) ? copied : undefined];
  const isTarget = from.some((other) => other.startsWith('target:'));
  const target = from.findLast((other) => other.startsWith('target:'));
  const works = isTarget
    ? [`${target}@${from[from.indexOf(target ?? '') - 1]}`]
    : named.map((other) => other && memberAt(other, at, sources));
  const joins = [...new Set(works)].flatMap((work): SessionEvent[] =>
    work ? [{ type: 'join', at, work, why: isTarget ? 'target' : (why ?? 'evidence') }] : [],
  );
  if (!messages.length && !notes.length && !failures.length) return joins;
  const whole = messages.map(({ paste, ...message }) => ({
    ...message,
    text: [message.text, paste].filter(Boolean).join('\n'),
  }));
  return [...joins, { type: 'copy', at, messages: whole, notes, failures }];
}

/** A stored event as today's. A copy is used only where its source has expired. */
export function upgradeEvent(event: StoredEvent, id: string, sources: Sources): SessionEvent[] {
  if (event.type === 'inherit') return fromInherit(event, id, sources);
  return [
    event.type === 'disown' ? { type: 'join', at: event.at, leaves: event.ownWork ? 'earlier turns' : 'link' } : event,
  ];
}

/** The same as `mapText`, for an event that may be old. */
export function mapStoredText(event: StoredEvent, map: MapText): StoredEvent {
  if (!isOldEvent(event)) return mapText(event, map);
  if (event.type === 'disown') return event;
  const { messages, notes, failures } = mapText({ ...event, type: 'copy' }, map);
  const pastes = event.messages.map(({ paste }) => paste && map(paste, 'prose'));
  const files = event.files.map((path) => map(path, 'name'));
  return {
    ...event,
    messages: messages.map((message, i) => ({ ...message, paste: pastes[i] })),
    notes,
    failures,
    files,
  };
}

/** The facts that an old event holds. A `save` of today's has items only where a model wrote them. */
export function factsIn(event: SessionEvent, state: State, tree: string): Entry[] {
  const place = { session: memberId(state), work: state.works[0], tree };
  const toFact = ({ kind, text }: Item, at: number, branch?: string): Fact => ({
    key: oldNoteKey({ at, kind, text }),
    at,
    ...place,
    kind,
    text,
    scope: 'work',
    source: 'saved',
    branch,
  });
  if (event.type === 'copy')
    return event.notes.flatMap((note): Fact[] => {
      const fact = toFact(note, note.at, note.branch);
      if (note.source === 'hand') return [{ ...fact, source: 'hand', session: undefined, work: undefined }];
      return note.source === 'saved' ? [fact] : [];
    });
  if (event.type !== 'save' || event.byModel) return [];
  return [
    // A moment earlier, since a save closed its steps before it added any.
    ...(event.done?.length ? [oldRetraction('done', event.at - 1, event.done, { session: place.session })] : []),
    ...event.items.map((item) => toFact(item, event.at, event.branch ?? state.branch)),
  ];
}

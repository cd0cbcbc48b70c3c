import * as z from 'zod/mini';
import { ItemKind, type Note, Time } from '../journal/records.ts';
import type { Project } from '../store/project.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { DAY } from '../text/time.ts';
import { itemId, withId } from './ids.ts';
import type { LogCache } from './mirrored-log.ts';
import { MirroredLog } from './mirrored-log.ts';

/** Facts about a work tree that belong to no one session. */
const Override = lazySchema(() =>
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('forget'), at: Time, text: z.string() }),
    z.object({ type: z.literal('clear'), at: Time, logs: z.record(z.string(), z.number()) }),
    z.object({ type: z.literal('drop'), at: Time, session: z.string(), end: z.number(), began: z.optional(Time) }),
    z.object({ type: z.literal('close'), at: Time, sessions: z.array(z.string()) }),
    z.object({ type: z.literal('note'), at: Time, kind: ItemKind, text: z.string() }),
    z.object({ type: z.literal('done'), at: Time, id: z.string() }),
    z.object({ type: z.literal('recovered'), at: Time, session: z.string() }),
  ]),
);
export type Override = z.infer<typeof Override>;
export type Clearing = Extract<Override, { type: 'clear' }>;

const cache: LogCache<Override> = new Map();

export const overrideLog = (project: Project): MirroredLog<Override> =>
  new MirroredLog(project, 'marks.jsonl', project.own, Override, cache);

export const lastClearing = (overrides: Override[]): Clearing | undefined =>
  overrides.findLast((override) => override.type === 'clear');

/** The last time that a session was cleared, alone or with all others. */
export function clearingOf(overrides: Override[], id: string): Clearing | undefined {
  const last = overrides.findLast((each) => each.type === 'clear' || (each.type === 'drop' && each.session === id));
  return last?.type === 'drop' ? { type: 'clear', at: last.at, logs: { [id]: last.end } } : lastClearing(overrides);
}

/** For each session that was cleared, alone or with all others, when that was. */
export const listCleared = (overrides: Override[]): Record<string, number> =>
  Object.fromEntries(
    overrides.flatMap((override) => {
      if (override.type === 'drop') return [[override.session, override.at] as const];
      return override.type === 'clear' ? Object.keys(override.logs).map((id) => [id, override.at] as const) : [];
    }),
  );

const clearedIn = new WeakMap<Override[], Map<string, number>>();

/** A test for what other sessions had inherited from one that was cleared. */
export function matchDropped(overrides: Override[]): (record: { from?: string; at: number }) => boolean {
  const cleared = clearedIn.get(overrides) ?? new Map(Object.entries(listCleared(overrides)));
  clearedIn.set(overrides, cleared);
  return ({ from = '', at }) => at <= (cleared.get(from) ?? -1);
}

/** Lines that a person added to SESSION.md. Every session of the work tree gets them until they are closed or expire. */
export function listManualNotes(overrides: Override[], retentionDays: number): Note[] {
  const notes = new Map<string, Note>();
  for (const override of overrides) {
    if (override.type === 'done') for (const { id } of withId([...notes.values()], override.id)) notes.delete(id);
    if (override.type === 'note' && Date.now() - override.at < retentionDays * DAY) {
      notes.set(itemId(override.text), {
        kind: override.kind,
        text: override.text,
        id: itemId(override.text),
        at: override.at,
        source: 'hand',
      });
    }
  }
  return [...notes.values()];
}

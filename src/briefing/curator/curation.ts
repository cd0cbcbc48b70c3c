import * as z from 'zod/mini';
import { maybeText, Time, Via } from '../../journal/records.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import type { State } from '../../work/state.ts';

/** What the curator may file a quote under, in the order in which they get room. */
export const PICK_KINDS = [
  'rule',
  'goal',
  'request',
  'next',
  'state',
  'decision',
  'dead-end',
  'finding',
  'done',
] as const;
export type PickKind = (typeof PICK_KINDS)[number];

/** Words from the record, never the curator's own. */
export const PickedQuote = lazySchema(() =>
  z.object({
    who: z.enum(['person', 'agent', 'subagent', 'paste', 'plan', 'log']),
    text: z.string(),
    at: Time,
    turn: z.number(),
    session: z.string(),
    /** What the person was answering or refusing. */
    via: z.optional(Via),
    about: maybeText,
  }),
);
export type PickedQuote = z.infer<typeof PickedQuote>;

export const Curation = lazySchema(() =>
  z.object({
    picks: z.array(z.object({ kind: z.enum(PICK_KINDS), quotes: z.array(PickedQuote) })),
    /** For each session, the time of the last message that the curator has read. */
    until: z.record(z.string(), Time),
    /** Summaries' notes that no longer hold, as `id@time`, since a later summary may say one again. */
    obsolete: z.array(z.string()),
  }),
);
export type Curation = z.infer<typeof Curation>;
export type CuratorPick = Curation['picks'][number];

/** Whether the curator has read this. What has no time cannot be placed, so it never has. */
export const isCurated = ({ id, curation }: State, { from = id, at }: { from?: string; at: number }): boolean =>
  at > 0 && at <= (curation?.until[from] ?? 0);

/** The picks with only these quotes. A dead end that has lost one goes whole, since its other half would mislead. */
export const keepPicks = (
  curation: Curation | undefined,
  keep: (quote: PickedQuote) => PickedQuote | undefined,
): Curation | undefined =>
  curation && {
    ...curation,
    picks: curation.picks.flatMap(({ kind, quotes }) => {
      const kept = quotes.flatMap((quote) => keep(quote) ?? []);
      return kept.length === quotes.length || (kept.length && kind !== 'dead-end') ? [{ kind, quotes: kept }] : [];
    }),
  };

/** The curation that has read further stands, with the other's picks from what it has not read. */
export function mergeCurations(a: Curation | undefined, b: Curation | undefined): Curation | undefined {
  if (!a || !b) return a ?? b;
  const reach = ({ until }: Curation): number => Math.max(...Object.values(until));
  const [older, newer] = reach(a) > reach(b) ? [b, a] : [a, b];
  const unseen = older.picks.filter(({ quotes }) => quotes.some(({ session, at }) => at > (newer.until[session] ?? 0)));
  const until = { ...older.until };
  for (const [session, at] of Object.entries(newer.until)) until[session] = Math.max(at, until[session] ?? 0);
  return { picks: [...unseen, ...newer.picks], until, obsolete: [...new Set([...older.obsolete, ...newer.obsolete])] };
}

/** The state without the summaries' notes that the curator has found obsolete. What was saved on purpose always stays. */
export const withoutObsoleteNotes = (state: State): State => ({
  ...state,
  notes: state.notes.filter(
    (note) => note.source !== 'summary' || !state.curation?.obsolete.includes(`${note.id}@${note.at}`),
  ),
});

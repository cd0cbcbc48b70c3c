import * as z from 'zod/mini';
import { ItemKind, maybeText, Time } from '../journal/records.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { shortHash } from '../text/words.ts';

export const SCOPES = ['work', 'repo', 'user'] as const;
export type Scope = (typeof SCOPES)[number];

const common = {
  /** Of this one saving. The same words saved twice have two keys, and one id. */
  key: z.string(),
  at: Time,
  /** The member of a piece of work that it belongs to. */
  session: maybeText,
  /** The work tree that it was saved in. Without a session, it belongs to every session there. */
  tree: maybeText,
  /** The machine that it was pulled from. */
  machine: maybeText,
};

/** The person's words behind a learned rule, with the session that they were said `in`, and when. */
const Told = lazySchema(() => z.object({ quote: z.string(), in: z.string(), turn: z.number(), at: Time }));
export type Told = z.infer<typeof Told>;

/** Something that was saved on purpose: a rule, a step, a note or a pinned decision. Or one telling of a learned rule. */
export const Fact = lazySchema(() =>
  z.object({
    ...common,
    kind: ItemKind,
    text: z.string(),
    scope: z.enum(SCOPES),
    source: z.enum(['saved', 'hand', 'target', 'learned']),
    /** A model saved this lasting rule. */
    byModel: z.optional(z.boolean()),
    told: z.optional(Told),
    /** The piece that its session had joined, which still links the two when the journal is lost. A pinned decision names the piece that it was made in. */
    work: maybeText,
    branch: maybeText,
    /** The rest of a pinned decision. */
    pinned: z.optional(
      z.object({
        id: z.string(),
        rationale: z.string(),
        alternatives: z.array(z.string()),
        category: z.string(),
        impact: z.string(),
        revisit_trigger: maybeText,
        supersedes: maybeText,
      }),
    ),
  }),
);
export type Fact = z.infer<typeof Fact>;

/** Takes something back by naming it, so that no clock decides. docs/formats.md says what each reason names. */
export const Retraction = lazySchema(() =>
  z.object({
    ...common,
    reason: z.enum(['done', 'forgotten', 'erased', 'cleared', 'closed', 'recovered', 'undone', 'reversed', 'read']),
    /** Keys of facts or of a retraction, and ids of items or of sessions. */
    of: z.array(z.string()),
    /** Hashes of withdrawn sentences, so that no copy of them is made. */
    hashes: z.optional(z.array(z.string())),
    /** For each session in which the person said one of them, the last turn that did. */
    turns: z.optional(z.record(z.string(), z.number())),
    /** The words of a withdrawal by the first release. */
    text: maybeText,
    /** For each cleared session, the size of its host's log then. */
    logs: z.optional(z.record(z.string(), z.number())),
    /** The time of a cleared session's first message, by which a fork of it is known. */
    began: z.optional(Time),
    /** For each session, the time of the last message that `learn` has read. */
    until: z.optional(z.record(z.string(), Time)),
    /** It is about copies of another machine's sessions, so it is never pushed. */
    isLocal: z.optional(z.boolean()),
  }),
);
export type Retraction = z.infer<typeof Retraction>;

export type Entry = Fact | Retraction;
export const isFact = (entry: Entry): entry is Fact => 'kind' in entry;

export const isRetraction = (entry: Entry): entry is Retraction => !isFact(entry);

/** Keys and hashes are alike: this many digits and letters. */
export const KEY_LENGTH = 14;
export const newKey = (): string => crypto.randomUUID().replaceAll('-', '').slice(-KEY_LENGTH);

/** The key that every machine derives from this text. */
export const keyFrom = (text: string): string => shortHash(text, 7) + shortHash(`${text.length}${text}`, 7);

export const retraction = (reason: Retraction['reason'], of: string[], more?: Partial<Retraction>): Retraction => ({
  key: newKey(),
  at: Date.now(),
  reason,
  of,
  ...more,
});

/** An entry with all its text, and nothing else, passed through `map`. */
export function mapEntryText(entry: Entry, map: (text: string) => string): Entry {
  if (!isFact(entry)) return { ...entry, text: entry.text && map(entry.text) };
  const { text, branch, pinned, told } = entry;
  return {
    ...entry,
    text: map(text),
    branch: branch && map(branch),
    told: told && { ...told, quote: map(told.quote) },
    pinned: pinned && {
      ...pinned,
      rationale: map(pinned.rationale),
      alternatives: pinned.alternatives.map(map),
      revisit_trigger: pinned.revisit_trigger && map(pinned.revisit_trigger),
    },
  };
}

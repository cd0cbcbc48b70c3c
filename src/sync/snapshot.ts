import * as z from 'zod/mini';
import { Decision } from '../facts/decision.ts';
import { RuleEntry } from '../facts/lasting-rules.ts';
import { SessionEvent } from '../journal/events.ts';
import { SessionId, Time } from '../journal/records.ts';
import { StoredErased } from '../store/erased.ts';
import { MEGABYTE } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';

// What one clone pushes: `manifest.json`, and `sessions/<id>.json` for each session.

export const MANIFEST = 'manifest.json';
export const SNAPSHOT_LIMITS = { sessions: 10_000, file: 32 * MEGABYTE, snapshot: 1024 * MEGABYTE };

export const sessionIdIn = (path: string): string | undefined =>
  tryParse(SessionId, /^sessions\/(.+)\.json$/.exec(path)?.[1]);

const few = <T>(schema: z.ZodMiniType<T>, most: number): z.ZodMiniType<T[]> => z.array(schema).check(z.maxLength(most));
const short = lazySchema(() => z.string().check(z.maxLength(200)));

export const SnapshotManifest = lazySchema(() =>
  z.object({
    rules: few(RuleEntry, 5000),
    decisions: few(Decision, 20_000),
    withdrawals: few(z.object({ at: Time, hashes: few(short, 100_000) }), 50_000),
    erased: few(StoredErased, 200),
    /** When each of the sender's sessions was cleared. */
    cleared: z.record(SessionId, Time),
    /** The pieces of work that `work done` closed. */
    closed: z.optional(few(z.object({ at: Time, sessions: few(short, SNAPSHOT_LIMITS.sessions) }), 50_000)),
  }),
);
export type SnapshotManifest = z.infer<typeof SnapshotManifest>;

export const SnapshotSession = lazySchema(() =>
  z.object({
    source: z.string().check(z.regex(/^\w{1,20}$/)),
    /** Only to make the paths in its events relative. */
    roots: few(z.string(), 10),
    folder: z.string(),
    headless: z.boolean(),
    imported: z.boolean(),
    uncommitted: few(z.string(), 200),
    events: z.array(SessionEvent),
  }),
);
export type SnapshotSession = z.infer<typeof SnapshotSession>;

import * as z from 'zod/mini';
import { Fact, Retraction } from '../facts/fact.ts';
import { SessionEvent } from '../journal/events.ts';
import { SessionId } from '../journal/records.ts';
import { StoredErased } from '../store/erased.ts';
import { OldEvent } from '../store/migrations/events.ts';
import { MEGABYTE } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';

// What one clone pushes: `manifest.json`, and `sessions/<id>.json` for each session.

export const MANIFEST = 'manifest.json';
/** Version 1 had lists of rules, decisions and withdrawals in place of facts, and sessions that copied one another. */
export const SNAPSHOT_FORMAT = 2;
export const SNAPSHOT_LIMITS = { sessions: 10_000, file: 32 * MEGABYTE, snapshot: 1024 * MEGABYTE };

export const sessionIdIn = (path: string): string | undefined =>
  tryParse(SessionId, /^sessions\/(.+)\.json$/.exec(path)?.[1]);

const few = <T>(schema: z.ZodMiniType<T>, most: number): z.ZodMiniType<T[]> => z.array(schema).check(z.maxLength(most));

export const SnapshotManifest = lazySchema(() =>
  z.object({ facts: z.array(z.union([Fact, Retraction])), erased: z.array(StoredErased) }),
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
    events: z.array(z.union([SessionEvent, OldEvent])),
  }),
);
export type SnapshotSession = z.infer<typeof SnapshotSession>;

export const encodeSnapshotFile = (record: object): string => JSON.stringify({ version: SNAPSHOT_FORMAT, ...record });

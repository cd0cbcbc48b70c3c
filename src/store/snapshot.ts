import * as z from 'zod/mini';
import { State } from '../session/state.ts';
import { sha256 } from '../system/hash.ts';
import { fit } from '../system/json.ts';
import type { Folder } from './folder.ts';
import { FORMAT } from './format.ts';
import { Cursor } from './journal.ts';

/** Raise this when the fold or `State` changes. Older snapshots are then rebuilt from their journals. */
const FOLD = 1;

const Snapshot = z.object({
  revision: z.number(),
  /** The revision of the last deliberate save. */
  savedRevision: z.number(),
  journalBytes: z.number(),
  cursors: z.array(Cursor),
  state: State,
});
export type Snapshot = z.infer<typeof Snapshot>;

const Sealed = z.strictObject({ version: z.number(), fold: z.number(), sha256: z.string(), snapshot: z.unknown() });

export const snapshotName = (id: string): string => `sessions/${id}/state.json`;

export function readSnapshot(folder: Folder, id: string): Snapshot | 'absent' | 'altered' {
  if (!folder.has(snapshotName(id))) return 'absent';
  const sealed = folder.read(snapshotName(id), Sealed);
  if (!sealed || sealed.sha256 !== sha256(JSON.stringify(sealed.snapshot ?? null))) return 'altered';
  if (sealed.fold !== FOLD) return 'absent';
  const snapshot = fit(Snapshot, sealed.snapshot);
  return snapshot?.state.id === id ? snapshot : 'altered';
}

export function writeSnapshot(folder: Folder, snapshot: Snapshot): void {
  const body = JSON.stringify(snapshot);
  folder.writeText(
    snapshotName(snapshot.state.id),
    `{"version":${FORMAT},"fold":${FOLD},"sha256":"${sha256(body)}","snapshot":${body}}\n`,
  );
}

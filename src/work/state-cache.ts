import { crc32 } from 'node:zlib';
import * as z from 'zod/mini';
import type { Cursor } from '../journal/cursor.ts';
import type { Folder } from '../store/folder.ts';
import { FORMAT, refuseNewer } from '../store/format.ts';
import { parseJson, tryParse } from '../system/json.ts';
import { emptyState, type State } from './state.ts';

/** Raise this when the fold or `State` changes. Older snapshots are then rebuilt from their journals. */
const FOLD = 9;

export interface Snapshot {
  revision: number;
  /** The revision of the last deliberate save. */
  savedRevision: number;
  journalBytes: number;
  cursors: Cursor[];
  state: State;
}

const SEAL = /^\{"version":\d+,"fold":(\d+),"crc32":(\d+),"snapshot":/;

// The checksum and the fold's number show that this code wrote it. Parsing every field would cost Stop a sixth of its time.
const isWhole = (snapshot: Snapshot): boolean => Object.keys(emptyState('')).every((key) => key in snapshot.state);
const Sealed = z.object({ snapshot: z.custom<Snapshot>() });

export const snapshotName = (id: string): string => `sessions/${id}/state.json`;

export function readSnapshot(folder: Folder, id: string): Snapshot | 'absent' | 'altered' {
  const text = folder.readText(snapshotName(id));
  if (text === undefined) return 'absent';
  const value = parseJson(text);
  refuseNewer(value, folder.pathOf(snapshotName(id)));
  const [seal, fold, checksum] = SEAL.exec(text) ?? [];
  if (!seal || Number(checksum) !== crc32(text.slice(seal.length))) return 'altered';
  const snapshot = tryParse(Sealed, value)?.snapshot;
  if (Number(fold) !== FOLD || !snapshot?.state || !isWhole(snapshot)) return 'absent';
  return snapshot.state.id === id ? snapshot : 'altered';
}

export function writeSnapshot(folder: Folder, snapshot: Snapshot): void {
  const sealed = `${JSON.stringify(snapshot)}}\n`;
  const seal = `{"version":${FORMAT},"fold":${FOLD},"crc32":${crc32(sealed)},"snapshot":`;
  folder.writeText(snapshotName(snapshot.state.id), seal + sealed);
}

import { crc32 } from 'node:zlib';
import * as z from 'zod/mini';
import type { Folder } from '../store/folder.ts';
import { FORMAT, refuseNewer } from '../store/format.ts';
import { parseJson, tryParse } from '../system/json.ts';
import type { State } from './state.ts';

/** Raise this when the fold or `State` changes. Older caches are then rebuilt from their journals. */
export const FOLD = 15;

const SEAL = /^\{"version":\d+,"fold":(\d+),"crc32":(\d+),"cache":/;

export const stateCacheName = (id: string): string => `sessions/${id}/state.json`;

/** A cached state. The checksum and the fold's number show that this code wrote it, so its fields are not parsed one by one. */
export function readStateCache<T extends { state: State }>(folder: Folder, name: string): T | 'absent' | 'altered' {
  const text = folder.readText(name);
  if (text === undefined) return 'absent';
  const value = parseJson(text);
  refuseNewer(value, folder.pathOf(name));
  if (Number(/^\{"version":\d+,"fold":(\d+)/.exec(text)?.[1] ?? FOLD) !== FOLD) return 'absent';
  const [seal, , checksum] = SEAL.exec(text) ?? [];
  if (!seal || Number(checksum) !== crc32(text.slice(seal.length))) return 'altered';
  return tryParse(z.object({ cache: z.custom<T>() }), value)?.cache ?? 'altered';
}

export function writeStateCache(folder: Folder, name: string, cache: { state: State }): void {
  const sealed = `${JSON.stringify(cache)}}\n`;
  folder.writeText(name, `{"version":${FORMAT},"fold":${FOLD},"crc32":${crc32(sealed)},"cache":${sealed}`);
}

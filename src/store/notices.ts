// Nobody sees what an asynchronous Stop or a SessionEnd prints, so their messages wait here, in a file per session.

import { join } from 'node:path';
import * as z from 'zod/mini';
import { tryStat } from '../system/files.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { userFolder } from '../system/user-folders.ts';
import { Folder } from './folder.ts';
import { decode, encode } from './format.ts';
import { findOpenSession } from './open-sessions.ts';

export const NOTICES_FOLDER = 'notices';
/** A Stop that fails on every turn must not fill the disk. */
const LARGEST = 16 * 1024;

const Notice = lazySchema(() => z.object({ kind: z.enum(['problem', 'guard']), text: z.string() }));
export type Notice = z.infer<typeof Notice>;

const noticesFolder = (): Folder => new Folder(join(userFolder(), NOTICES_FOLDER));

export function queueNotices(id: string, notices: Notice[]): void {
  const folder = noticesFolder();
  if (notices.length && (tryStat(folder.pathOf(id))?.size ?? 0) < LARGEST) folder.append(id, notices.map(encode));
}

/** Removes a session's notices, and returns them. */
export function takeNotices(id: string): Notice[] {
  const folder = noticesFolder();
  const lines = folder.readText(id)?.split('\n') ?? [];
  folder.remove(id);
  return lines.flatMap((line) => decode(Notice, line, folder.pathOf(id)) ?? []);
}

/** The problems that wait for a start in this project: its own sessions', and those of sessions that have closed. */
export const takeProblems = (root: string): string[] =>
  noticesFolder()
    .list()
    .filter((id) => (findOpenSession(id)?.root ?? root) === root)
    .flatMap(takeNotices)
    .filter(({ kind }) => kind === 'problem')
    .map(({ text }) => text);

// Nobody sees what an asynchronous Stop or a SessionEnd prints, so their messages wait here, in a file per session.

import { join } from 'node:path';
import * as z from 'zod/mini';
import { tryStat } from '../system/files.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { userFolder } from '../system/user-folders.ts';
import { Folder } from './folder.ts';
import { encode } from './format.ts';
import { findOpenSession } from './open-sessions.ts';

export const NOTICES_FOLDER = 'notices';
/** A Stop that fails on every turn must not fill the disk. */
const LARGEST = 16 * 1024;

/** The text of a `catch-up` is the id of a session that has carried on this one's work. `news` is only a mark. */
const Notice = lazySchema(() => z.object({ kind: z.enum(['problem', 'guard', 'catch-up', 'news']), text: z.string() }));
export type Notice = z.infer<typeof Notice>;

const noticesFolder = (): Folder => new Folder(join(userFolder(), NOTICES_FOLDER));

export function queueNotices(id: string, notices: Notice[]): void {
  const folder = noticesFolder();
  if (notices.length && (tryStat(folder.pathOf(id))?.size ?? 0) < LARGEST) folder.append(id, notices.map(encode));
}

/** Removes a session's notices, and returns them. */
export function takeNotices(id: string): Notice[] {
  const folder = noticesFolder();
  const notices = folder.readLines(id, Notice);
  folder.remove(id);
  return notices;
}

export const listNotices = (id: string, wanted: Notice['kind']): string[] =>
  noticesFolder()
    .readLines(id, Notice)
    .filter(({ kind }) => kind === wanted)
    .map(({ text }) => text);

/** The problems that wait for a start in this project: its own sessions', and those of sessions that have closed. */
export const takeProblems = (root: string): string[] =>
  noticesFolder()
    .list()
    .flatMap((id) => {
      const entry = findOpenSession(id);
      if (entry && entry.root !== root) return [];
      const notices = takeNotices(id);
      if (entry)
        queueNotices(
          id,
          notices.filter(({ kind }) => kind === 'catch-up' || kind === 'news'),
        );
      return notices.filter(({ kind }) => kind === 'problem').map(({ text }) => text);
    });

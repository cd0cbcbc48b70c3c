import { join } from 'node:path';
import * as z from 'zod/mini';
import { maybeText, ProcessId, SessionId, Source, Time } from '../journal/records.ts';
import { userFolder } from '../system/user-folders.ts';
import { Folder } from './folder.ts';
import { pathKey } from './project.ts';

/**
 * What SessionStart knows about a session that has done nothing yet. It lies in the user's folder, so that the project
 * stays untouched, and it is how a session that crashed in its first turn is found.
 */
const OpenSession = z.object({
  id: SessionId,
  source: Source,
  at: Time,
  root: z.string(),
  /** Where the session began, as the host spells it. */
  cwd: z.string(),
  headless: z.boolean(),
  log: maybeText,
  process: z.optional(ProcessId),
  briefedFrom: maybeText,
  briefedAsFinished: z.optional(z.boolean()),
  /** The branch that it was briefed on. */
  branch: maybeText,
  /** When it was last told of other sessions' work on its piece. */
  caughtUpAt: z.optional(Time),
  /** Hashes of the collisions and merges that it has been told of. */
  told: z.optional(z.array(z.string())),
  /** When it was last briefed at a prompt or a tool's result. */
  rebriefedAt: z.optional(Time),
  /** The other repository that it came from. */
  movedFrom: maybeText,
  /** The session that this one was forked from. */
  continues: maybeText,
  /** When the rollover that it was given had been requested. */
  rollover: maybeText,
  /** The guard's level that the person was last told of. */
  warned: z.optional(z.number()),
  ended: maybeText,
});
export type OpenSession = z.infer<typeof OpenSession>;

export const openSessionsFolder = (): Folder => new Folder(join(userFolder(), 'open'));
const nameOf = (root: string, id: string): string => `${pathKey(root)}@${id}.json`;

function readWhere(matches: (name: string) => boolean): OpenSession[] {
  const folder = openSessionsFolder();
  return folder
    .list()
    .filter(matches)
    .flatMap((name) => folder.read(name, OpenSession) ?? [])
    .sort((a, b) => b.at - a.at);
}

export const readOpenSession = (root: string, id: string): OpenSession | undefined =>
  openSessionsFolder().read(nameOf(root, id), OpenSession);
export const findOpenSession = (id: string): OpenSession | undefined =>
  readWhere((name) => name.endsWith(`@${id}.json`))[0];
export const writeOpenSession = (entry: OpenSession): void =>
  openSessionsFolder().write(nameOf(entry.root, entry.id), entry);
export const removeOpenSession = ({ root, id }: OpenSession): void => openSessionsFolder().remove(nameOf(root, id));

export function listOpenSessions(...roots: string[]): OpenSession[] {
  const prefixes = roots.map((root) => `${pathKey(root)}@`);
  return readWhere((name) => prefixes.some((prefix) => name.startsWith(prefix)));
}

/** The open sessions of a project and those with these ids, but for one. */
export function listOpenSessionsAround(root: string, ids: string[], except: string): OpenSession[] {
  const prefix = `${pathKey(root)}@`;
  const idIn = (name: string): string => name.slice(name.indexOf('@') + 1, -'.json'.length);
  return readWhere((name) => idIn(name) !== except && (name.startsWith(prefix) || ids.includes(idIn(name))));
}

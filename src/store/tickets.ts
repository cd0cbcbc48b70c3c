import { join } from 'node:path';
import * as z from 'zod/mini';
import { HostName } from '../hosts/host.ts';
import { maybeText, ProcessId, SessionId, Time } from '../session/records.ts';
import { userFolder } from '../system/user-folders.ts';
import { Folder } from './folder.ts';
import { keyOf } from './project.ts';

/**
 * What SessionStart knows about a session that has done nothing yet. It lies in the user's folder, so that the project
 * stays untouched, and it is how a session that crashed in its first turn is found.
 */
const Ticket = z.object({
  id: SessionId,
  source: HostName,
  at: Time,
  root: z.string(),
  /** Where the session began, as the host spells it. */
  cwd: z.string(),
  headless: z.boolean(),
  log: maybeText,
  process: z.optional(ProcessId),
  briefedFrom: maybeText,
  /** The session that this one was forked from. */
  continues: maybeText,
  /** When the rollover that it was given had been requested. */
  rollover: maybeText,
  /** The guard's level that the person was last told of. */
  warned: z.optional(z.number()),
  ended: maybeText,
});
export type Ticket = z.infer<typeof Ticket>;

export const ticketFolder = (): Folder => new Folder(join(userFolder(), 'open'));
const nameOf = (root: string, id: string): string => `${keyOf(root)}@${id}.json`;

function readWhere(matches: (name: string) => boolean): Ticket[] {
  const folder = ticketFolder();
  return folder
    .list()
    .filter(matches)
    .flatMap((name) => folder.read(name, Ticket) ?? [])
    .sort((a, b) => b.at - a.at);
}

export const readTicket = (root: string, id: string): Ticket | undefined =>
  ticketFolder().read(nameOf(root, id), Ticket);
export const findTicket = (id: string): Ticket | undefined => readWhere((name) => name.endsWith(`@${id}.json`))[0];
export const writeTicket = (ticket: Ticket): void => ticketFolder().write(nameOf(ticket.root, ticket.id), ticket);
export const removeTicket = ({ root, id }: Ticket): void => ticketFolder().remove(nameOf(root, id));

export function ticketsFor(root: string): Ticket[] {
  const prefix = `${keyOf(root)}@`;
  return readWhere((name) => name.startsWith(prefix));
}

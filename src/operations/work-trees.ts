import { renameSync } from 'node:fs';
import { isSameRepository } from '../git/repository.ts';
import { isFiledUnder } from '../hosts/payload.ts';
import { removeSession } from '../store/cards.ts';
import type { Project } from '../store/project.ts';
import { readTicket, removeTicket, writeTicket } from '../store/tickets.ts';

/** Whether a session has entered another work tree of its repository. The host then refiles its log; a `cd` does not. */
export const hasEntered = (log: string | undefined, origin: string, here: string): boolean =>
  log !== undefined &&
  here !== origin &&
  isFiledUnder(log, here) &&
  // A work tree may lie inside the main one, whose name is then the start of its own.
  !(origin.length > here.length && isFiledUnder(log, origin)) &&
  isSameRepository(here, origin);

/** What a session has stored goes with it to its new work tree. */
export function moveSession(id: string, from: Project, to: Project): void {
  const ticket = readTicket(from.root, id);
  if (ticket) {
    writeTicket({ ...ticket, root: to.root, cwd: to.root });
    removeTicket(ticket);
  }
  if (!from.memory.has(`sessions/${id}`) || to.memory.has(`sessions/${id}`)) return;
  renameSync(from.memory.pathOf(`sessions/${id}`), to.memory.writable(`sessions/${id}`));
  removeSession(from, id);
}

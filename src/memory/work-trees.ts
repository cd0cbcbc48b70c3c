import { renameSync } from 'node:fs';
import { isSameRepository } from '../git/repository.ts';
import type { Host } from '../hosts/host.ts';
import { readOpenSession, removeOpenSession, writeOpenSession } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { removeSession } from '../store/session-index.ts';

/** Whether a session has entered another work tree of its repository. The host then refiles its log; a `cd` does not. */
export const hasEntered = (host: Host, log: string | undefined, origin: string, here: string): boolean =>
  log !== undefined &&
  here !== origin &&
  host.hasMovedLog?.(log, origin, here) === true &&
  isSameRepository(here, origin);

/** What a session has stored goes with it to its new work tree. */
export function moveSession(id: string, from: Project, to: Project): void {
  const entry = readOpenSession(from.root, id);
  if (entry) {
    writeOpenSession({ ...entry, root: to.root, cwd: to.root });
    removeOpenSession(entry);
  }
  if (!from.memory.has(`sessions/${id}`) || to.memory.has(`sessions/${id}`)) return;
  renameSync(from.memory.pathOf(`sessions/${id}`), to.memory.writable(`sessions/${id}`));
  removeSession(from, id);
}

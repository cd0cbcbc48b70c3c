import { renameSync } from 'node:fs';
import { isSameRepository } from '../git/repository.ts';
import type { Host } from '../hosts/host.ts';
import { readOpenSession, removeOpenSession, writeOpenSession } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { persist } from '../work/persist.ts';
import { closeIndex } from '../work/session-index.ts';
import { MOVED } from '../work/state.ts';
import { Session } from './session.ts';

/** Whether a session has entered another work tree or repository. The host then refiles its log; a `cd` does not. */
export const hasEntered = (host: Host, log: string | undefined, origin: string, here: string): boolean =>
  log !== undefined && here !== origin && host.hasMovedLog?.(log, origin, here) === true;

/** What a session has stored goes with it to another work tree. In another repository it begins afresh. */
export function moveSession(id: string, from: Project, to: Project): void {
  const isSame = isSameRepository(from.root, to.root);
  const entry = readOpenSession(from.root, id);
  if (entry) {
    const afresh = isSame
      ? {}
      : { movedFrom: from.root, briefedFrom: undefined, rollover: undefined, branch: to.position().branch };
    writeOpenSession({ ...entry, ...afresh, root: to.root, cwd: to.root });
    removeOpenSession(entry);
  }
  if (!from.memory.has(`sessions/${id}`)) return;
  if (!isSame && entry) {
    const left = new Session(from, id, 'try').load();
    left.record([{ type: 'end', at: Date.now(), reason: MOVED }]);
    persist(left);
  } else if (isSame && !to.memory.has(`sessions/${id}`)) {
    renameSync(from.memory.pathOf(`sessions/${id}`), to.memory.writable(`sessions/${id}`));
    closeIndex(to);
  }
}

import { renameSync } from 'node:fs';
import { isSameRepository } from '../../git/repository.ts';
import type { HookCall } from '../../hosts/payload.ts';
import { identifyLog } from '../../hosts/registry.ts';
import { removeSession } from '../../store/cards.ts';
import { Project, rootAround } from '../../store/project.ts';
import { findTicket, readTicket, removeTicket, type Ticket, writeTicket } from '../../store/tickets.ts';
import { realPath } from '../../system/files.ts';

/** A hook's call, placed in its project. */
export interface Arrival {
  call: HookCall;
  project: Project;
  ticket: Ticket;
  /** When reading logs must end. */
  deadline: number;
  /** The script that runs our command. */
  launcher: string;
}

/** The session has entered another work tree of its repository, so what it has stored goes with it. */
function moveSession(id: string, from: Project, to: Project): void {
  const ticket = readTicket(from.root, id);
  if (ticket) {
    writeTicket({ ...ticket, root: to.root, cwd: to.root });
    removeTicket(ticket);
  }
  if (!from.memory.has(`sessions/${id}`) || to.memory.has(`sessions/${id}`)) return;
  renameSync(from.memory.pathOf(`sessions/${id}`), to.memory.writable(`sessions/${id}`));
  removeSession(from, id);
}

/** The project is where the session began. A `cd` changes the payload's `cwd`, and must not change the project. */
export function arrive(call: HookCall): Pick<Arrival, 'project' | 'ticket'> {
  const { host, id, log, cwd } = call;
  const caller = host.caller();
  const forced = process.env.SESSION_CONTINUITY_ROOT;
  const here = rootAround(cwd);
  const recalled = (): string | undefined => (readTicket(here, id) ?? findTicket(id))?.cwd;
  const isNew = call.start !== undefined && call.start !== 'compact';
  const began = caller.startFolder ?? (isNew ? undefined : recalled()) ?? cwd;
  const origin = forced ? realPath(forced) : rootAround(began);
  const hasMoved = !forced && here !== origin && call.isFiledUnder(here) && isSameRepository(here, origin);
  const project = new Project(hasMoved ? here : origin);
  if (hasMoved && project.settings.enabled) moveSession(id, new Project(origin), project);

  const known = readTicket(project.root, id);
  const learned = log && !known && caller.headless === undefined ? identifyLog(log) : undefined;
  const ticket: Ticket = {
    at: Date.now(),
    cwd: hasMoved ? here : began,
    continues: learned?.forkedFrom,
    ...known,
    id,
    source: host.name,
    root: project.root,
    headless: caller.headless ?? known?.headless ?? learned?.headless ?? false,
    log: log ?? known?.log,
    process: caller.process ?? known?.process,
  };
  return { project, ticket };
}

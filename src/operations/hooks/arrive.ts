import type { HookCall } from '../../hosts/payload.ts';
import { identifyLog } from '../../hosts/registry.ts';
import { Project, rootAround } from '../../store/project.ts';
import { findTicket, readTicket, type Ticket } from '../../store/tickets.ts';
import { isInside, realPath } from '../../system/files.ts';
import { hasEntered, moveSession } from '../work-trees.ts';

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

/** The project is where the session began. A `cd` changes the payload's `cwd`, and must not change the project. */
export function arrive(call: HookCall): Pick<Arrival, 'project' | 'ticket'> {
  const { host, id, log, cwd } = call;
  const caller = host.caller();
  const forced = process.env.SESSION_CONTINUITY_ROOT;
  const here = rootAround(cwd);
  const recalled = (): string | undefined => {
    const known = (readTicket(here, id) ?? findTicket(id))?.cwd;
    const logged = known || !log ? undefined : identifyLog(log)?.cwd;
    return known ?? (logged && isInside(logged, cwd) ? logged : undefined);
  };
  const isNew = call.start !== undefined && call.start !== 'compact';
  const began = caller.startFolder ?? (isNew ? undefined : recalled()) ?? cwd;
  const origin = forced ? realPath(forced) : began === cwd ? here : rootAround(began);
  const hasMoved = !forced && hasEntered(log, origin, here);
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
    process: host.holder(call.start ? undefined : known?.process) ?? known?.process,
  };
  return { project, ticket };
}

import type { HookCall } from '../hosts/registry.ts';
import { hasEntered, moveSession } from '../journal/work-trees.ts';
import { findOpenSession, type OpenSession, readOpenSession } from '../store/open-sessions.ts';
import { Project, rootAround } from '../store/project.ts';
import { isInside, realPath } from '../system/files.ts';

/** A hook's call, placed in its project. */
export interface HookContext {
  call: HookCall;
  project: Project;
  entry: OpenSession;
  startedAt: number;
  /** The script that runs our command. */
  launcher: string;
}

/** The project is where the session began. A `cd` changes the payload's `cwd`, and must not change the project. */
export function locateSession(
  call: HookCall,
  startedAt: number,
  deadline: number,
  isReadOnly = false,
): Pick<HookContext, 'project' | 'entry'> {
  const { host, id, log, cwd } = call;

  const forced = process.env.SESSION_CONTINUITY_ROOT;
  const here = rootAround(cwd);
  const recalled = (): string | undefined => {
    const known = (readOpenSession(here, id) ?? findOpenSession(id))?.cwd;
    const logged = known || !log ? undefined : host.logs.header(log, true)?.cwd;
    return known ?? (logged && isInside(logged, cwd) ? logged : undefined);
  };
  const isNew = call.start !== undefined && call.start !== 'compact';
  const began = call.startFolder ?? (isNew ? undefined : recalled()) ?? cwd;
  const origin = forced ? realPath(forced) : began === cwd ? here : rootAround(began);
  // The host goes on naming the folder that a session began in, wherever it has moved since.
  const last = forced || isNew || readOpenSession(origin, id) ? undefined : findOpenSession(id)?.root;
  const entered = [here, last].find((root) => !forced && root && hasEntered(host, log, origin, root));
  const project = new Project(entered ?? origin, deadline);
  project.isReadOnly = isReadOnly;
  project.isHurried = call.start !== undefined && project.isOnSlowDisk;
  const left = last ?? origin;
  if (left !== project.root && !isReadOnly && project.settings.enabled) moveSession(id, new Project(left), project);
  const known = readOpenSession(project.root, id);
  const learned = log && !known && call.headless === undefined ? host.logs.header(log, true) : undefined;
  const entry: OpenSession = {
    at: Math.round(startedAt),
    cwd: entered ?? began,
    continues: learned?.forkedFrom,
    ...known,
    id,
    source: host.name,
    root: project.root,
    headless: call.headless ?? known?.headless ?? learned?.headless ?? false,
    log: log ?? known?.log,
    process: host.hostProcess(call.start ? undefined : known?.process) ?? known?.process,
  };
  return { project, entry };
}

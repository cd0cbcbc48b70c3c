import { dirname, join, resolve } from 'node:path';
import { Failure, UsageError } from '../errors.ts';
import { findRepository, isSameRepository } from '../git/repository.ts';
import { commandIn, type Host } from '../hosts/host.ts';
import { sessionsInEnvironment } from '../hosts/registry.ts';
import { SessionId } from '../session/records.ts';
import { isNoProject, MEMORY, Project, rootAround } from '../store/project.ts';
import { findTicket } from '../store/tickets.ts';
import { realPath, statOf } from '../system/files.ts';
import { fit } from '../system/json.ts';
import { folderOf } from './checkpoint.ts';
import { hasEntered, moveSession } from './work-trees.ts';

/** Where a command acts, and for whom. */
export interface Scope {
  project: Project;
  /** The working folder, from the root. */
  folder: string;
  /** The session given with `--session`: an id or the start of one. */
  named?: string;
  /** The session that is running this command. */
  caller?: { id: string; host: Host };
  /** How the caller's shell spells our command. */
  command: string;
  /** The script that runs our command, for a host that does not have it on PATH. */
  launcher?: string;
  /** Ends a briefing for a caller that has tools and may have no shell. */
  footer?: string;
}

export const scopeAt = (root: string): Scope => ({
  project: new Project(root),
  folder: '',
  command: 'session-continuity',
});

export function existingFolder(path: string): string {
  if (!statOf(path)?.isDirectory()) throw new Failure(`${resolve(path)} is not an existing folder.`);
  return realPath(resolve(path));
}

/** Outside git, the nearest folder above that has memory, so that a `cd` makes no second one. */
export function rootFor(cwd: string): string {
  const root = rootAround(cwd);
  if (findRepository(root)?.top === root) return root;
  for (let folder = root; !isNoProject(folder); folder = dirname(folder))
    if (statOf(join(folder, MEMORY))) return folder;
  return root;
}

export function locate(options: { root?: string; session?: string }, launcher: string): Scope {
  if (options.session !== undefined && !fit(SessionId, options.session))
    throw new UsageError(`"${options.session}" is not a session id.`);
  const [caller] = sessionsInEnvironment()
    .filter(({ id }) => fit(SessionId, id))
    .map((session) => ({ ...session, ticket: findTicket(session.id) }))
    .sort((a, b) => (b.ticket?.at ?? 0) - (a.ticket?.at ?? 0));
  const forced = options.root ?? (process.env.SESSION_CONTINUITY_ROOT || undefined);
  const here = forced === undefined ? rootFor(process.cwd()) : existingFolder(forced);
  let began = caller?.ticket?.root ?? here;
  // No hook runs between entering a work tree and a command in the same turn.
  if (caller && began !== here && hasEntered(caller.host.findLog(caller.id), began, here)) {
    moveSession(caller.id, new Project(began), new Project(here));
    began = here;
  }
  // The model may have changed folder. Its session's project still counts, unless it is in another one of ours.
  const staysHere =
    forced !== undefined || isSameRepository(here, began) || statOf(join(here, MEMORY)) || !statOf(began);
  const project = new Project(staysHere ? here : began);
  const isCallers = project.root === began || !caller?.ticket;
  return {
    project,
    folder: folderOf(project, (isCallers && caller?.ticket?.cwd) || process.cwd()),
    named: options.session,
    caller: isCallers ? caller : undefined,
    command: commandIn(caller?.host, launcher),
    launcher,
  };
}

import { dirname, join, resolve } from 'node:path';
import { Failure, UsageError } from '../errors.ts';
import { findRepository, isSameRepository } from '../git/repository.ts';
import { commandName, type Host } from '../hosts/host.ts';
import { sessionsInEnvironment } from '../hosts/registry.ts';
import { startFolder } from '../journal/open.ts';
import { SessionId } from '../journal/records.ts';
import { hasEntered, moveSession } from '../journal/work-trees.ts';
import { findOpenSession } from '../store/open-sessions.ts';
import { isNoProject, MEMORY, Project, rootAround } from '../store/project.ts';
import { realPath, tryStat } from '../system/files.ts';
import { tryParse } from '../system/json.ts';

/** Where a command acts, and for whom. */
export interface CommandContext {
  project: Project;
  /** The working folder, from the root. */
  folder: string;
  /** The session given with `--session`: an id or the start of one. */
  named?: string;
  isRootGiven?: boolean;
  /** The session that is running this command. */
  caller?: { id: string; host: Host };
  /** The most bytes that the caller's model is shown of our answer, if its host has a low limit. */
  outputLimit?: number;
  /** How the caller's shell spells our command. */
  command: string;
  /** The script that runs our command, for a host that does not have it on PATH. */
  launcher?: string;
  /** Ends a briefing for a caller that has tools and may have no shell. */
  footer?: string;
}

export const contextAt = (root: string): CommandContext => ({
  project: new Project(root),
  folder: '',
  command: 'session-continuity',
});

export function existingFolder(path: string): string {
  if (!tryStat(path)?.isDirectory()) throw new Failure(`${resolve(path)} is not an existing folder.`);
  return realPath(resolve(path));
}

/** Outside git, the nearest folder above that has memory, so that a `cd` makes no second one. */
export function findRoot(cwd: string): string {
  const root = rootAround(cwd);
  if (findRepository(root)?.top === root) return root;
  for (let folder = root; !isNoProject(folder); folder = dirname(folder))
    if (tryStat(join(folder, MEMORY))) return folder;
  return root;
}

export function resolveCommandContext(options: { root?: string; session?: string }, launcher: string): CommandContext {
  if (options.session !== undefined && !tryParse(SessionId, options.session))
    throw new UsageError(`"${options.session}" is not a session id.`);
  const [caller] = sessionsInEnvironment()
    .filter(({ id }) => tryParse(SessionId, id))
    .map((session) => ({ ...session, entry: findOpenSession(session.id) }))
    .sort((a, b) => (b.entry?.at ?? 0) - (a.entry?.at ?? 0));
  const forced = options.root ?? (process.env.SESSION_CONTINUITY_ROOT || undefined);
  const here = forced === undefined ? findRoot(process.cwd()) : existingFolder(forced);
  let began = caller?.entry?.root ?? here;
  // No hook runs between entering a work tree and a command in the same turn.
  if (caller && began !== here && hasEntered(caller.host, caller.host.logs.find(caller.id), began, here)) {
    moveSession(caller.id, new Project(began), new Project(here));
    began = here;
  }
  // The model may have changed folder. Its session's project still counts, unless it is in another one of ours.
  const staysHere =
    forced !== undefined || isSameRepository(here, began) || tryStat(join(here, MEMORY)) || !tryStat(began);
  const project = new Project(staysHere ? here : began);
  const isCallers = project.root === began || !caller?.entry;
  return {
    project,
    folder: startFolder(project, (isCallers && caller?.entry?.cwd) || process.cwd()),
    named: options.session,
    isRootGiven: options.root !== undefined,
    caller: isCallers ? caller : undefined,
    outputLimit: caller?.host.outputLimit,
    command: commandName(caller?.host, launcher),
    launcher,
  };
}

import { mkdirSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { Failure } from '../errors.ts';
import { findHost } from '../hosts/registry.ts';
import { isRunning } from '../journal/status.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import { isNoProject } from '../store/project.ts';
import { knownProjects } from '../store/projects.ts';
import { listFolder, realPath, tryStat } from '../system/files.ts';
import { homeFolder, workspacesFolder } from '../system/user-folders.ts';
import { inline, slug } from '../text/plain.ts';
import { shortHash } from '../text/words.ts';
import { type CommandContext, contextAt, existingFolder, findRoot } from '../work/caller.ts';

const looksLikePath = (text: string): boolean => isAbsolute(text) || /^(?:~|\.{1,2})(?:[\\/]|$)/.test(text);

/** A client with hooks has a session of its own, found through the process: its id variable is stale after /clear. */
export function withClientSession(context: CommandContext): CommandContext {
  const entry = listOpenSessions(context.project.root).find(
    (open) => isRunning(open) && open.process?.pid === process.ppid,
  );
  const host = entry && findHost(entry.source);
  return host ? { ...context, caller: { id: entry.id, host }, outputLimit: host.outputLimit } : context;
}

/** A relative path starts at the `current` project, and never at wherever the server happened to be started. */
export function contextForPath(given: string, current: CommandContext | undefined): CommandContext {
  const path = given.replace(/^~(?=[\\/]|$)/, homeFolder);
  if (!isAbsolute(path) && !current)
    throw new Failure(
      `"${inline(given, 80)}" is relative, and this client is not in a project. Give an absolute project_path.`,
    );
  return contextAt(findRoot(existingFolder(resolve(current?.project.root ?? '', path))));
}

/** The first of a client's folders that is a project. Clients often start a server in `/` or the home folder. */
export function firstProjectContext(folders: (string | undefined)[]): CommandContext | undefined {
  const root = folders
    .flatMap((folder) => (folder && tryStat(folder)?.isDirectory() ? [findRoot(folder)] : []))
    .find((found) => !isNoProject(found));
  return root === undefined ? undefined : contextAt(root);
}

/** A path, the name of a known project or of the `current` one, or else a workspace of its own. */
export function contextForWorkspace(workspace: string, current: CommandContext | undefined): CommandContext {
  const name = workspace.trim();
  if (looksLikePath(name)) return contextForPath(name, current);
  const plain = slug(name);
  const folder =
    plain === name.toLowerCase() && plain ? plain : `${plain || 'workspace'}-${shortHash(name.toLowerCase())}`;
  if (listFolder(workspacesFolder()).includes(folder)) return contextAt(realPath(join(workspacesFolder(), folder)));
  const isNamed = ({ project }: CommandContext): boolean => project.name.toLowerCase() === name.toLowerCase();
  if (current && isNamed(current)) return current;
  const known = knownProjects()
    .filter(({ root }) => root.toLowerCase().endsWith(name.toLowerCase()) && tryStat(root))
    .map(({ root }) => contextAt(root))
    .filter(isNamed);
  if (known.length > 1)
    throw new Failure(
      `workspace "${inline(name, 80)}" names ${known.length} projects. Give its path: ${known.map(({ project }) => project.root).join(', ')}`,
    );
  // The folder above has to exist for its real path to be known. The workspace's own is made by its first save.
  if (!known.length) mkdirSync(workspacesFolder(), { recursive: true, mode: 0o700 });
  return known[0] ?? contextAt(join(realPath(workspacesFolder()), folder));
}

/** The project to erase: exactly this folder, never one around it. A deleted project still has copies to erase. */
export function contextToErase(path: string): CommandContext {
  const root = realPath(resolve(path));
  if (knownProjects().some((known) => known.root === root)) return contextAt(root);
  const around = findRoot(existingFolder(root));
  if (around !== root)
    throw new Failure(`project_path is inside the project ${around}. Give that path to erase its memory.`);
  return contextAt(root);
}

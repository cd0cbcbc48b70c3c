import { mkdirSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { Failure } from '../errors.ts';
import { hostNamed } from '../hosts/registry.ts';
import { isNoProject, knownProjects } from '../store/project.ts';
import { ticketsFor } from '../store/tickets.ts';
import { namesIn, realPath, statOf } from '../system/files.ts';
import { homeFolder, workspacesFolder } from '../system/user-folders.ts';
import { inline, slug } from '../text/plain.ts';
import { label } from '../text/words.ts';
import { isRunning } from './inheritance.ts';
import { existingFolder, rootFor, type Scope, scopeAt } from './scope.ts';

const looksLikePath = (text: string): boolean => isAbsolute(text) || /^(?:~|\.{1,2})(?:[\\/]|$)/.test(text);

/** A client with hooks has a session of its own, found through the process: its id variable is stale after /clear. */
export function withClientSession(scope: Scope): Scope {
  const ticket = ticketsFor(scope.project.root).find((open) => isRunning(open) && open.process?.pid === process.ppid);
  const host = ticket && hostNamed(ticket.source);
  return host ? { ...scope, caller: { id: ticket.id, host } } : scope;
}

/** A relative path starts at the `current` project, and never at wherever the server happened to be started. */
export function scopeOfPath(given: string, current: Scope | undefined): Scope {
  const path = given.replace(/^~(?=[\\/]|$)/, homeFolder);
  if (!isAbsolute(path) && !current)
    throw new Failure(
      `"${inline(given, 80)}" is relative, and this client is not in a project. Give an absolute project_path.`,
    );
  return scopeAt(rootFor(existingFolder(resolve(current?.project.root ?? '', path))));
}

/** The first of a client's folders that is a project. Clients often start a server in `/` or the home folder. */
export function scopeAmong(folders: (string | undefined)[]): Scope | undefined {
  const root = folders
    .flatMap((folder) => (folder && statOf(folder)?.isDirectory() ? [rootFor(folder)] : []))
    .find((found) => !isNoProject(found));
  return root === undefined ? undefined : scopeAt(root);
}

/** A path, the name of a known project or of the `current` one, or else a workspace of its own. */
export function scopeOfWorkspace(workspace: string, current: Scope | undefined): Scope {
  const name = workspace.trim();
  if (looksLikePath(name)) return scopeOfPath(name, current);
  const plain = slug(name);
  const folder = plain === name.toLowerCase() && plain ? plain : `${plain || 'workspace'}-${label(name.toLowerCase())}`;
  if (namesIn(workspacesFolder()).includes(folder)) return scopeAt(realPath(join(workspacesFolder(), folder)));
  const isNamed = ({ project }: Scope): boolean => project.name.toLowerCase() === name.toLowerCase();
  if (current && isNamed(current)) return current;
  const known = knownProjects()
    .filter(({ root }) => root.toLowerCase().endsWith(name.toLowerCase()) && statOf(root))
    .map(({ root }) => scopeAt(root))
    .filter(isNamed);
  if (known.length > 1)
    throw new Failure(
      `workspace "${inline(name, 80)}" names ${known.length} projects. Give its path: ${known.map(({ project }) => project.root).join(', ')}`,
    );
  // The folder above has to exist for its real path to be known. The workspace's own is made by its first save.
  if (!known.length) mkdirSync(workspacesFolder(), { recursive: true, mode: 0o700 });
  return known[0] ?? scopeAt(join(realPath(workspacesFolder()), folder));
}

/** The project to erase: exactly this folder, never one around it. A deleted project still has copies to erase. */
export function scopeToErase(path: string): Scope {
  const root = realPath(resolve(path));
  if (knownProjects().some((known) => known.root === root)) return scopeAt(root);
  const around = rootFor(existingFolder(root));
  if (around !== root)
    throw new Failure(`project_path is inside the project ${around}. Give that path to erase its memory.`);
  return scopeAt(root);
}

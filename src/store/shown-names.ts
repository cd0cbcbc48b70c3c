import { orElse } from '../system/files.ts';
import { shortHash } from '../text/words.ts';
import type { Project } from './project.ts';
import { openStore } from './store.ts';

// A piece of work is renamed when it gains a title or a branch. Each line here is a name's hash, and a member of its piece.

const FILE = 'names.txt';

const readLines = (project: Project): string[] =>
  orElse(() => openStore(project).folder.readText(FILE), undefined)?.split(/\r?\n/) ?? [];

const prefixOf = (name: string): string => `${shortHash(name, 7)} `;

export function noteShownNames(project: Project, shown: { name: string; member: string }[]): void {
  if (!shown.length || project.origin.isReadOnly) return;
  const known = new Set(readLines(project));
  const added = shown.map(({ name, member }) => prefixOf(name) + member).filter((line) => !known.has(line));
  // A name that cannot be noted must not cost a start its briefing.
  if (added.length) orElse(() => openStore(project).folder.append(FILE, added), 0);
}

/** A member of each piece that was shown under this name. */
export function listShownAs(project: Project, name: string): string[] {
  const prefix = prefixOf(name);
  return readLines(project).flatMap((line) => (line.startsWith(prefix) ? [line.slice(prefix.length)] : []));
}

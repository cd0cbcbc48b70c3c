import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';

/** Every file and folder under a folder, sorted, and with `/` on any system. */
export function namesUnder(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.map((name) => name.replaceAll(sep, '/')).sort();
}

/** The paths of a folder and of all that is under it. */
export const pathsIn = (folder: string): string[] => [folder, ...namesUnder(folder).map((name) => join(folder, name))];

/** Every file under a folder with its content, for comparing a tree before and after. */
export function treeOf(folder: string): Record<string, string> {
  const files = namesUnder(folder).filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

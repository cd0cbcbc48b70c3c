import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { findRepository } from '../git/repository.ts';
import { makeFolderFor, readBytes, realPath, replaceFile, withSlashes } from '../system/files.ts';
import type { Folder } from './folder.ts';
import { filesOfArea } from './layout.ts';

/** A team may keep notes of its own in this folder, so only our files are hidden. */
const OURS = [...filesOfArea('memory').map(({ name }) => name), '**/*.tmp'];

const patterns = (prefix: string): string => OURS.map((name) => `${prefix}/${name}\n`).join('');

/** Makes the memory folder and hides our files from git and `npm pack`, without touching a file of the project's. */
export function ignoreMemory(memory: Folder, isTracked: (name: string) => boolean): void {
  const present = memory.readText('.gitignore');
  if (present?.includes(patterns(''))) return;
  makeFolderFor(memory.path);
  mkdirSync(memory.path, { recursive: true, mode: 0o700 });
  if (!memory.hasLink('.gitignore') && !isTracked('.gitignore')) {
    // The first release hid everything, with a star.
    const others = (present ?? '').replace(/^\*\n/m, '').replace(/(?<=.)$/, '\n');
    replaceFile(memory.pathOf('.gitignore'), others + patterns(''));
    return;
  }
  if (!memory.has('.npmignore') && !memory.hasLink('.npmignore')) replaceFile(memory.pathOf('.npmignore'), '*\n');
  const real = realPath(memory.path);
  const repository = findRepository(real);
  if (!repository) return;
  const file = join(repository.commonDir, 'info/exclude');
  const excluded = patterns(`/${withSlashes(relative(repository.top, real)).replace(/[*?[\\]/g, '\\$&')}`);
  const before = readBytes(file)?.toString() ?? '';
  makeFolderFor(file);
  if (!before.includes(excluded))
    replaceFile(file, `${before.replace('\n**/.claude/memory/\n', '')}\n${excluded}`, 0o644);
}

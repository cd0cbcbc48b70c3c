import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { makeFolderFor, readBytes } from '../system/files.ts';
import type { Folder } from './folder.ts';

const EXCLUDE = '**/.claude/memory/';

/** Makes the memory folder and hides it from git and `npm pack`, without touching a file of the project's. */
export function ignoreMemory(
  memory: Folder,
  repository: Repository | undefined,
  isIgnoreFileTracked: () => boolean,
): void {
  const present = memory.readText('.gitignore');
  if (/^\*\s*$/m.test(present ?? '')) return;
  makeFolderFor(memory.path);
  mkdirSync(memory.path, { recursive: true, mode: 0o700 });
  if (!memory.hasLink('.gitignore') && (present === undefined || !isIgnoreFileTracked())) {
    appendFileSync(memory.pathOf('.gitignore'), present ? '\n*\n' : '*\n', { mode: 0o600 });
    return;
  }
  if (!memory.has('.npmignore') && !memory.hasLink('.npmignore'))
    appendFileSync(memory.pathOf('.npmignore'), '*\n', { mode: 0o600 });
  if (!repository) return;
  const file = join(repository.commonDir, 'info/exclude');
  makeFolderFor(file);
  if (!readBytes(file)?.includes(EXCLUDE)) appendFileSync(file, `\n${EXCLUDE}\n`);
}

import { basename, dirname, join, resolve } from 'node:path';
import { listFolder, MEGABYTE, readBytes, realPath, tryStat } from '../system/files.ts';

/** Where a work tree keeps its git data. It is found without git, so that a project's root never depends on git's answering. */
export interface Repository {
  top: string;
  gitDir: string;
  /** Shared by all the repository's work trees. */
  commonDir: string;
}

const readLine = (path: string): string | undefined =>
  tryStat(path)?.isFile()
    ? readBytes(path, 64 * MEGABYTE)
        ?.toString()
        .trim()
    : undefined;

export function findRepository(folder: string): Repository | undefined {
  for (let top = folder; ; top = dirname(top)) {
    const dotGit = join(top, '.git');
    const gitDir = tryStat(dotGit)?.isDirectory() ? dotGit : /^gitdir: (.+)/.exec(readLine(dotGit) ?? '')?.[1];
    if (gitDir && tryStat(resolve(top, gitDir, 'HEAD'))) {
      const absolute = resolve(top, gitDir);
      return {
        top,
        gitDir: absolute,
        commonDir: realPath(resolve(absolute, readLine(join(absolute, 'commondir')) ?? '.')),
      };
    }
    if (dirname(top) === top) return undefined;
  }
}

export const isLinkedWorkTree = ({ gitDir, commonDir }: Repository): boolean => realPath(gitDir) !== commonDir;

/** The top folders of the main work tree and the linked ones, as git last knew them. */
export function listWorkTrees({ commonDir }: Repository): string[] {
  const linked = listFolder(join(commonDir, 'worktrees')).flatMap((name) => {
    const dotGit = readLine(join(commonDir, 'worktrees', name, 'gitdir'));
    return dotGit ? [resolve(commonDir, 'worktrees', name, dotGit)] : [];
  });
  return [commonDir, ...linked].filter((path) => basename(path) === '.git').map((path) => realPath(dirname(path)));
}

export function isSameRepository(a: string, b: string): boolean {
  const common = findRepository(a)?.commonDir;
  return common !== undefined && common === findRepository(b)?.commonDir;
}

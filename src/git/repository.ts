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

const listed = new WeakMap<Repository, Map<string, string>>();

/** The top folder of the main work tree and of each linked one, as git last knew them, with its own git folder. */
export function mapWorkTrees(repository: Repository): Map<string, string> {
  const known = listed.get(repository);
  if (known) return known;
  const { commonDir } = repository;
  const linked = listFolder(join(commonDir, 'worktrees')).map((name) => {
    const gitDir = join(commonDir, 'worktrees', name);
    return { gitDir, dotGit: resolve(gitDir, readLine(join(gitDir, 'gitdir')) ?? '') };
  });
  const trees = [{ gitDir: commonDir, dotGit: commonDir }, ...linked].filter(
    ({ dotGit }) => basename(dotGit) === '.git',
  );
  const tops = new Map(trees.map(({ gitDir, dotGit }) => [realPath(dirname(dotGit)), gitDir]));
  listed.set(repository, tops);
  return tops;
}

export const listWorkTrees = (repository: Repository): string[] => [...mapWorkTrees(repository).keys()];

export function isSameRepository(a: string, b: string): boolean {
  const common = findRepository(a)?.commonDir;
  return common !== undefined && common === findRepository(b)?.commonDir;
}

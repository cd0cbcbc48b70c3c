import { basename, dirname, join, resolve } from 'node:path';
import { listFolder, MEGABYTE, readBytes, realPath, tryStat } from '../system/files.ts';

/** Where a work tree keeps its git data. Read from disk, since starting git costs a Stop hook a third of its time. */
export interface Repository {
  top: string;
  gitDir: string;
  /** Shared by all the repository's work trees. */
  commonDir: string;
}

export interface Position {
  branch?: string;
  head?: string;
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

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];

/** Whether a branch is where all work ends up, so that its name says nothing about any one piece. */
export function isDefaultBranch(repository: Repository | undefined, branch: string): boolean {
  if (USUAL_DEFAULTS.includes(branch)) return true;
  const remote = repository && readLine(join(repository.commonDir, 'refs/remotes/origin/HEAD'));
  return remote === `ref: refs/remotes/origin/${branch}`;
}

export const hasStash = ({ commonDir }: Repository): boolean =>
  Boolean(tryStat(join(commonDir, 'logs/refs/stash'))?.size);

export function positionOf(repository: Repository | undefined): Position {
  if (!repository) return {};
  const asCommit = (text?: string): string | undefined => /^[0-9a-f]{40,64}/.exec(text ?? '')?.[0];
  const head = readLine(join(repository.gitDir, 'HEAD'));
  const branch = /^ref: refs\/heads\/(.+)/.exec(head ?? '')?.[1];
  // A reftable repository keeps only this placeholder in HEAD.
  if (!branch || branch === '.invalid') return { head: asCommit(head) };
  const packed = (): string | undefined =>
    readLine(join(repository.commonDir, 'packed-refs'))
      ?.split('\n')
      .find((line) => line.endsWith(` refs/heads/${branch}`));
  return { branch, head: asCommit(readLine(join(repository.commonDir, 'refs/heads', branch)) ?? packed()) };
}

export function isSameRepository(a: string, b: string): boolean {
  const common = findRepository(a)?.commonDir;
  return common !== undefined && common === findRepository(b)?.commonDir;
}

/** Whether the index may hold a path that matches. A small one with plain paths can say no, which spares starting git. */
export function mayTrack({ gitDir }: Repository, path: RegExp): boolean {
  const file = join(gitDir, 'index');
  if ((tryStat(file)?.size ?? 0) > 2 * MEGABYTE) return true;
  const index = readBytes(file)?.toString('latin1') ?? '';
  const isCompressed = index.charCodeAt(7) >= 4 || listFolder(gitDir).some((name) => name.startsWith('sharedindex'));
  return isCompressed || path.test(index);
}

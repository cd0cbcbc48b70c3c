import { join, relative } from 'node:path';
import { isInside, realPath, tryLstat, tryStat, withSlashes } from '../system/files.ts';
import { findRepository } from './repository.ts';
import { GitRunner } from './runner.ts';

export interface Change {
  /** Git's two-letter status. */
  code: string;
  path: string;
}

/** How the branch that is checked out stands to the one that it tracks. */
export interface Tracking {
  upstream: string;
  unpushed: number;
  unpulled: number;
}

export interface Status {
  changes: Change[];
  tracking?: Tracking;
}

const MOST_SUBMODULES = 12;
const DEEPEST = 3;
/** Claude Code's sandbox puts an empty stand-in at each of these names, so that no command can create it. */
const PLACEHOLDER =
  /(?:^|\/)\.(?:bash_profile|bashrc|gitconfig|gitmodules|idea|mcp\.json|profile|ripgreprc|vscode|zprofile|zshrc)$/;

/** Git would look into submodules under their own settings, so each is asked by itself, with the same care. */
function submoduleChanges(top: string, git: GitRunner, depth: number): Change[] | undefined {
  if (!tryStat(join(top, '.gitmodules'))?.size || depth === DEEPEST) return [];
  const listed = git.run('config', '--file', join(top, '.gitmodules'), '--list', '-z');
  const paths = [...(listed ?? '').matchAll(/\.path\n([^\0]+)/g)].map(([, path]) => path ?? '');
  const present = paths.filter(
    (path) => isInside(top, realPath(join(top, path))) && join(top, path) !== top && tryStat(join(top, path, '.git')),
  );
  const changes: Change[] = [];
  for (const path of present.slice(0, MOST_SUBMODULES)) {
    const inner = readStatus(new GitRunner(findRepository(join(top, path)), join(top, path)), depth + 1)?.changes;
    // One that cannot be asked may well have changes.
    changes.push(
      ...(inner?.map((change) => ({ ...change, path: `${path}/${change.path}` })) ?? [
        { code: ' ?', path: `${path}/` },
      ]),
    );
  }
  return listed === undefined
    ? undefined
    : [...changes, ...present.slice(MOST_SUBMODULES).map((path) => ({ code: ' ?', path: `${path}/` }))];
}

function parseTracking(header: string): Tracking | undefined {
  const [, upstream, ahead = 0, behind = 0] =
    /\.\.\.(\S+) \[(?=ahead|behind)(?:ahead (\d+))?(?:, )?(?:behind (\d+))?\]$/.exec(header) ?? [];
  return upstream ? { upstream, unpushed: Number(ahead), unpulled: Number(behind) } : undefined;
}

/** Uncommitted changes, with paths from the top of the work tree, and how far the branch is from its upstream. */
export function readStatus(git: GitRunner, depth = 0): Status | undefined {
  const top = git.repository?.top;
  const entries = git.runUnfiltered(
    'status',
    '--porcelain',
    '--branch',
    '-z',
    '--no-renames',
    '--untracked-files=normal',
    '--ignore-submodules=dirty',
    '--',
    '.',
  );
  const inner = top && entries !== undefined ? submoduleChanges(top, git, depth) : undefined;
  if (!top || entries === undefined || !inner) return undefined;
  const isPlaceholder = ({ code, path }: Change): boolean =>
    code === '??' && PLACEHOLDER.test(path) && !tryLstat(join(top, path))?.size;
  const [header = '', ...lines] = entries.split('\0').filter(Boolean);
  const own = lines.map((entry) => ({ code: entry.slice(0, 2), path: entry.slice(3) }));
  const prefix = withSlashes(relative(top, git.folder));
  return {
    changes: [
      ...own.filter((change) => !isPlaceholder(change)),
      ...inner.filter(({ path }) => path.startsWith(prefix)),
    ],
    tracking: parseTracking(header),
  };
}

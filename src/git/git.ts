import { runProgram } from '../system/spawn.ts';

const TIMEOUT = 1200;
// No optional locks: a hook must never leave an index.lock. A file-system monitor is a program named by the repository.
const SAFE = [
  '--no-optional-locks',
  '-c',
  'core.fsmonitor=false',
  '-c',
  'log.showSignature=false',
  '-c',
  'color.ui=never',
  '-c',
  'core.quotePath=false',
];

export interface Commit {
  sha: string;
  subject: string;
  at: number;
}

export interface Change {
  /** Git's two-letter status. */
  code: string;
  path: string;
}

export interface Stash {
  name: string;
  subject: string;
  at: number;
  paths: string[];
}

/** Read-only questions to git. Where git is missing, fails or is slow, the answer is nothing. */
export class Git {
  private gaveUp = false;
  private tracked: string[] | undefined;
  private stashed: Stash[] | undefined;
  private status: { entries?: string } | undefined;

  constructor(private readonly root: string | undefined) {}

  private run(...args: string[]): string | undefined {
    if (!this.root || this.gaveUp) return undefined;
    const { stdout, timedOut } = runProgram('git', [...SAFE, ...args], this.root, TIMEOUT);
    this.gaveUp = timedOut;
    return stdout;
  }

  private lines(...args: string[]): string[] | undefined {
    return this.run(...args)
      ?.split('\n')
      .filter(Boolean);
  }

  commits(limit: number, range = 'HEAD'): Commit[] | undefined {
    return this.lines('log', `-${limit}`, '--format=%H %ct %s', range, '--')?.map((line) => {
      const [sha = '', seconds, ...words] = line.split(' ');
      return { sha, at: Number(seconds) * 1000, subject: words.join(' ') };
    });
  }

  commitsSince(head: string): Commit[] | undefined {
    return /^[0-9a-f]+$/.test(head) ? this.commits(1000, `${head}..HEAD`) : undefined;
  }

  /** Uncommitted changes, with paths from the top of the work tree. */
  changes(): Change[] | undefined {
    this.status ??= {
      entries: this.run(
        'status',
        '--porcelain',
        '-z',
        '--no-renames',
        '--untracked-files=normal',
        '--ignore-submodules=dirty',
        '--',
        '.',
      ),
    };
    return this.status.entries
      ?.split('\0')
      .filter(Boolean)
      .map((entry) => ({ code: entry.slice(0, 2), path: entry.slice(3) }));
  }

  /** The latest stashes, with their paths from the top of the work tree. */
  stashes(): Stash[] {
    this.stashed ??= (this.lines('stash', 'list', '-5', '--format=%gd %ct %gs') ?? []).map((line) => {
      const [name = '', seconds, ...words] = line.split(' ');
      const show = ['stash', 'show', '--name-only', '--no-ext-diff'];
      // Git knows this option from 2.32 on.
      const paths = this.lines(...show, '--include-untracked', name) ?? this.lines(...show, name) ?? [];
      return { name, subject: words.join(' '), at: Number(seconds) * 1000, paths };
    });
    return this.stashed;
  }

  diffStat(head: string): string[] {
    return (
      (/^[0-9a-f]+$/.test(head) &&
        this.lines('diff-index', '--no-ext-diff', '--no-textconv', '--stat=100', head, '--')) ||
      []
    );
  }

  /** Local branches with commits that the current one lacks, newest first. */
  unmergedBranches(): { name: string; subject: string }[] {
    const format = '--format=%(refname:short) %(subject)';
    return (
      this.lines('for-each-ref', '--no-merged=HEAD', '--sort=-committerdate', '--count=5', format, 'refs/heads') ?? []
    ).map((line) => {
      const [name = '', ...words] = line.split(' ');
      return { name, subject: words.join(' ') };
    });
  }

  /** Whether git tracks a path under `.claude/`, something in it, or a submodule that holds it. */
  tracks(path: string): boolean {
    this.tracked ??=
      this.run('ls-files', '-z', '--', ':(icase).claude', ':!.claude/specs')
        ?.toLowerCase()
        .split('\0')
        .filter(Boolean) ?? [];
    const wanted = `${path.toLowerCase()}/`;
    return this.tracked.some((entry) => wanted.startsWith(`${entry}/`) || entry.startsWith(wanted));
  }
}

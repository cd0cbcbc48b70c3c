import { listFolder } from '../system/files.ts';
import { type Change, readStatus, type Status } from './changes.ts';
import { type AnswerCache, askLog, type Commit, LATEST_COMMITS, parseLog, type Refs, readRefs } from './refs.ts';
import type { GitRunner } from './runner.ts';

export type { Commit };

export interface Stash {
  name: string;
  subject: string;
  at: number;
  paths: string[];
}

export interface Position {
  branch?: string;
  head?: string;
}

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];
/** What git leaves in its folder while each is under way. It has no command that only says so. */
const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

/** A stored head goes to git only if it cannot be read as a flag or a range. */
const isSha = (head: string): boolean => /^[0-9a-f]+$/.test(head);

/** Read-only questions to git, each asked once. Where git gives no answer, there is nothing. */
export class Git {
  private known: { refs?: Refs; stashes?: Stash[]; status?: Partial<Status> } = {};

  constructor(
    private readonly git: GitRunner,
    private readonly cache?: AnswerCache,
  ) {}

  get trouble(): string | undefined {
    return this.git.trouble;
  }

  private refs(): Refs {
    this.known.refs ??= readRefs(this.git, this.cache);
    return this.known.refs;
  }

  position(): Position {
    const { branch, head } = this.refs();
    return { branch, head };
  }

  /** Whether a branch is where all work ends up, so that its name says nothing about any one piece. */
  isDefaultBranch(branch: string): boolean {
    return USUAL_DEFAULTS.includes(branch) || branch === this.refs().origin;
  }

  /** Whether git says that there is no such branch. With no answer, it may still be there. */
  lacksBranch(branch: string): boolean {
    const ref = `refs/heads/${branch}`;
    return this.git.lines('for-each-ref', '--format=%(refname)', ref)?.includes(ref) === false;
  }

  /** The merge, rebase, cherry-pick, revert or bisect that is under way. */
  operation(): string | undefined {
    const gitDir = this.git.repository?.gitDir;
    const names = gitDir ? listFolder(gitDir) : [];
    // A reftable repository keeps these two among its refs.
    const isRef = (name: string): boolean =>
      names.includes('reftable') &&
      /^(?:CHERRY|REVERT)/.test(name) &&
      this.git.runNamed('rev-parse', '-q', '--verify', name) !== undefined;
    return Object.entries(OPERATIONS).find(([name]) => names.includes(name) || isRef(name))?.[1];
  }

  commits(limit: number, range = 'HEAD'): Commit[] | undefined {
    const kept = range === 'HEAD' && limit <= LATEST_COMMITS ? this.refs().log : undefined;
    const log = kept ?? askLog(this.git, limit, range);
    return log === undefined ? undefined : parseLog(log).slice(0, limit);
  }

  commitsSince(head: string): Commit[] | undefined {
    return isSha(head) ? this.commits(1000, `${head}..HEAD`) : undefined;
  }

  /** Whether git says that it has no such commit, which is not the same as giving no answer. */
  lacks(head: string): boolean {
    return isSha(head) && this.git.run('rev-list', '--no-walk', '--ignore-missing', head, '--') === '';
  }

  status(): Partial<Status> {
    this.known.status ??= readStatus(this.git) ?? {};
    return this.known.status;
  }

  changes(): Change[] | undefined {
    return this.status().changes;
  }

  /** The latest stashes, with their paths from the top of the work tree. */
  stashes(): Stash[] {
    const listed = (): string[] =>
      (this.refs().hasStash && this.git.lines('stash', 'list', '-5', '--format=%gd %ct %gs')) || [];
    this.known.stashes ??= listed().map((line) => {
      const [name = '', seconds, ...words] = line.split(' ');
      const show = ['stash', 'show', '--name-only', '--no-ext-diff'];
      // Git knows this option from 2.32 on.
      const paths = this.git.lines(...show, '--include-untracked', name) ?? this.git.lines(...show, name) ?? [];
      return { name, subject: words.join(' '), at: Number(seconds) * 1000, paths };
    });
    return this.known.stashes;
  }

  diffStat(head: string): string[] {
    const flags = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty', '--stat=100'];
    const stat = isSha(head) ? this.git.runUnfiltered('diff-index', ...flags, head, '--') : undefined;
    return stat?.split('\n').filter(Boolean) ?? [];
  }

  /** Local branches with commits that the current one lacks, newest first. */
  unmergedBranches(): { name: string; subject: string }[] {
    const format = '--format=%(refname:short) %(subject)';
    const lines = this.git.lines(
      'for-each-ref',
      '--no-merged=HEAD',
      '--sort=-committerdate',
      '--count=5',
      format,
      'refs/heads',
    );
    return (lines ?? []).map((line) => {
      const [name = '', ...words] = line.split(' ');
      return { name, subject: words.join(' ') };
    });
  }

  /** The rule by which git ignores a path, as `file:line:pattern`. */
  ignoreRule(path: string): string | undefined {
    const rule = this.git.run('check-ignore', '--verbose', '--', path)?.split('\t', 1)[0];
    return rule && !/:\d+:!/.test(rule) ? rule : undefined;
  }
}

import { join } from 'node:path';
import * as z from 'zod/mini';
import { maybeText } from '../journal/records.ts';
import { listFolder, orElse, readBytes, tryStat } from '../system/files.ts';
import { parseJson, tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import type { Change } from './changes.ts';
import { listChanges } from './changes.ts';
import type { GitRunner } from './runner.ts';

export interface Commit {
  sha: string;
  subject: string;
  at: number;
}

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

const Refs = lazySchema(() =>
  z.object({
    /** The state of the files that git changes whenever one of the others does. */
    stamp: z.string(),
    branch: maybeText,
    head: maybeText,
    hasStash: z.boolean(),
    /** The branch that origin's HEAD names. */
    origin: maybeText,
  }),
);
type Refs = z.infer<typeof Refs>;

/** Keeps git's last answer from one hook to the next. */
export interface AnswerCache {
  read(): string | undefined;
  write(text: string): void;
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

/** Read-only questions to git, each asked once. Where git gives no answer, there is nothing. */
export class Git {
  private known: { refs?: Refs; stashes?: Stash[]; status?: { changes?: Change[] } } = {};

  constructor(
    private readonly git: GitRunner,
    private readonly cache?: AnswerCache,
  ) {}

  get trouble(): string | undefined {
    return this.git.trouble;
  }

  /** Every move of HEAD adds to its reflog. Where there is no such file, there is no stamp, and git is always asked. */
  private stamp(): string {
    const { gitDir, commonDir } = this.git.repository ?? {};
    if (!gitDir || !commonDir) return '';
    const files = [
      join(gitDir, 'logs/HEAD'),
      join(gitDir, 'HEAD'),
      join(commonDir, 'logs/refs/stash'),
      join(commonDir, 'refs/remotes/origin/HEAD'),
    ];
    const stats = orElse(() => files.map(tryStat), []);
    return stats[0] ? stats.map((each) => `${each?.ino} ${each?.size} ${each?.ctimeMs}`).join() : '';
  }

  private refs(): Refs {
    if (this.known.refs) return this.known.refs;
    const stamp = this.cache ? this.stamp() : '';
    const kept = stamp ? tryParse(Refs, parseJson(this.cache?.read() ?? '')) : undefined;
    this.known.refs = kept?.stamp === stamp ? kept : this.askRefs(stamp);
    if (stamp && this.known.refs !== kept && this.known.refs.head) this.cache?.write(JSON.stringify(this.known.refs));
    return this.known.refs;
  }

  private askRefs(stamp: string): Refs {
    const ask = (...args: string[]): string[] | undefined => this.git.runNamed(...args)?.split('\n');
    const lines = ask(
      'rev-parse',
      'HEAD',
      '--symbolic-full-name',
      'HEAD',
      '--glob=refs/stas[h]',
      '--glob=refs/remotes/origin/HEA[D]',
    );
    // A branch with no commit yet has only its name.
    const [head, ref, ...others] = lines ?? [undefined, ask('symbolic-ref', '-q', 'HEAD')?.[0]];
    const named = ref === 'HEAD' ? this.rebasedRef() : ref;
    return {
      stamp,
      head,
      branch: /^refs\/heads\/(.+)/.exec(named ?? '')?.[1],
      hasStash: others.includes('refs/stash'),
      origin: others.find((other) => other?.startsWith('refs/remotes/origin/'))?.slice('refs/remotes/origin/'.length),
    };
  }

  private rebasedRef(): string | undefined {
    const names = ['rebase-merge', 'rebase-apply'].map((name) =>
      join(this.git.repository?.gitDir ?? '', name, 'head-name'),
    );
    return orElse(() => names.map((name) => readBytes(name)?.toString().trim()).find(Boolean), undefined);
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
    return this.git.lines('log', `-${limit}`, '--format=%H %ct %s', range, '--')?.map((line) => {
      const [sha = '', seconds, ...words] = line.split(' ');
      return { sha, at: Number(seconds) * 1000, subject: words.join(' ') };
    });
  }

  commitsSince(head: string): Commit[] | undefined {
    return /^[0-9a-f]+$/.test(head) ? this.commits(1000, `${head}..HEAD`) : undefined;
  }

  /** Whether git says that it has no such commit, which is not the same as giving no answer. */
  lacks(head: string): boolean {
    return /^[0-9a-f]+$/.test(head) && this.git.run('rev-list', '--no-walk', '--ignore-missing', head, '--') === '';
  }

  changes(): Change[] | undefined {
    this.known.status ??= { changes: listChanges(this.git) };
    return this.known.status.changes;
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
    const args = [
      'diff-index',
      '--no-ext-diff',
      '--no-textconv',
      '--ignore-submodules=dirty',
      '--stat=100',
      head,
      '--',
    ];
    return (
      (/^[0-9a-f]+$/.test(head) &&
        this.git
          .runUnfiltered(...args)
          ?.split('\n')
          .filter(Boolean)) ||
      []
    );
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

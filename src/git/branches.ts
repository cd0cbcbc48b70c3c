import { join, posix } from 'node:path';
import * as z from 'zod/mini';
import { maybeText } from '../journal/records.ts';
import { listFolder, orElse, tryStat } from '../system/files.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { shortHash } from '../text/words.ts';
import { BranchList, REMOTE_STATES, type Tip } from './branch-list.ts';
import {
  type Advance,
  ask,
  Comparison,
  carryOver,
  compare,
  hashPath,
  listChanged,
  NoAnswer,
  readAdvance,
} from './compare.ts';
import type { Repository } from './repository.ts';
import type { GitRunner } from './runner.ts';

/** How a branch stands, by local refs alone. */
const BranchStanding = lazySchema(() =>
  z.object({
    /** The default branch that it was merged into, or else is nearest to. A repository may have none. */
    base: maybeText,
    /** `partly` has gone on since it was merged. `unknown` shares no history with the base, as in a shallow clone. */
    merged: z.enum(['yes', 'partly', 'no', 'unknown']),
    /** Its commits whose changes the base lacks, and the base's commits that it lacks. */
    ahead: z.number(),
    behind: z.number(),
    /** The base has commits of its under other ids, as after a squash or a rebase. */
    isCopied: z.optional(z.boolean()),
    /** There is no local branch of its name any more. */
    isGone: z.boolean(),
    remote: z.enum(REMOTE_STATES),
    upstream: maybeText,
    unpushed: z.number(),
    unpulled: z.number(),
    /** The pull requests that the base's commits to its files name. */
    named: z.array(z.number()),
    commits: z.optional(z.object({ tip: z.string(), base: z.string(), fork: maybeText })),
  }),
);
export type BranchStanding = z.infer<typeof BranchStanding>;

/** What is asked about: a branch, a commit on a detached HEAD, or both, since the branch may be gone by now. */
export interface Subject {
  branch?: string;
  /** The last commit that is known of it, and whether it was made there. */
  last?: { sha: string; at: number; isOwn: boolean };
}

const Current = lazySchema(() =>
  z.object({ watched: z.array(z.string()), stamp: z.string(), standing: BranchStanding }),
);
/** What git said, under the commits that it was about. It outlasts a change of the refs. */
const Answers = lazySchema(() =>
  z.object({ comparisons: z.array(Comparison), said: z.record(z.string(), z.string()) }),
);
type Answers = z.infer<typeof Answers>;
const Paths = lazySchema(() => z.object({ paths: z.array(z.string()) }));

export interface RecordCache {
  get<T>(key: string, stamp: string, schema: z.ZodMiniType<T>): T | undefined;
  set(key: string, stamp: string, record: object): void;
}

const MADE_HERE = /^(?:commit|cherry-pick|revert|am)\b/;
const STARTED_OVER = /^(?:reset|branch|clone):/;
const keyOf = ({ branch, last }: Subject): string => shortHash(branch ?? `@${last?.sha}`, 7) + (branch?.length ?? 0);

/** A folder of refs and those above it, down from `refs`. */
const foldersOf = (ref: string): string[] =>
  ref.includes('/') ? [...foldersOf(posix.dirname(ref)), posix.dirname(ref)] : [];

/** The standing of a repository's branches. While no ref has changed, it starts no git. */
export class Branches {
  private readonly known = new Map<string, BranchStanding | undefined>();
  private readonly stats = new Map<string, { text: string; at: number }>();
  private readonly advances = new Map<string, Advance | undefined>();
  private readonly began = Date.now();
  private listed: { list?: BranchList } | undefined;
  private reflog: string[] | undefined;
  private spent = 0;

  constructor(
    private readonly repository: Repository,
    private readonly git: GitRunner,
    private readonly isDefault: (branch: string) => boolean,
    private readonly cache: RecordCache,
    /** The milliseconds after which git is asked only what is urgent. Later runs go on from there. */
    private readonly budget: number,
  ) {}

  /** Nothing if git gives no answer. */
  standingOf(subject: Subject, isUrgent = false): BranchStanding | undefined {
    const key = keyOf(subject);
    const id = `${key} ${subject.last?.sha}`;
    if (this.known.has(id)) return this.known.get(id);
    const kept = this.cache.get(key, '', Current);
    const isCurrent = kept && kept.stamp === this.stampOf(kept.watched, kept.standing, subject);
    if (!isCurrent && !isUrgent && this.spent > this.budget) return undefined;
    const standing = isCurrent ? kept.standing : this.attempt(() => this.read(subject));
    this.known.set(id, standing);
    return standing;
  }

  /** Those of the branch's files, and of `edited`, that the base has changed since the fork. */
  changedOnBase(subject: Subject, { commits }: BranchStanding, edited: string[]): string[] | undefined {
    if (!commits?.fork || commits.fork === commits.base) return [];
    const { tip, base, fork } = commits;
    const key = keyOf(subject);
    const stamp = `${tip} ${base} ${shortHash(edited.toSorted().join(), 7)}`;
    return (
      this.cache.get(`${key} paths`, stamp, Paths)?.paths ??
      this.attempt(() => {
        const pair = this.cache
          .get(key, '', Answers)
          ?.comparisons.find((each) => each.tip === tip && each.base === base);
        const own = new Set([...(pair ?? compare(this.git, tip, base)).paths, ...edited.map(hashPath)]);
        const paths = listChanged(this.git, fork, base).filter((path) => own.has(hashPath(path)));
        this.cache.set(`${key} paths`, stamp, { paths });
        return paths;
      })
    );
  }

  /** When a fetch last succeeded. Each work tree notes its own. */
  get fetchedAt(): number | undefined {
    const linked = orElse(() => listFolder(join(this.repository.commonDir, 'worktrees')), []);
    const times = ['.', ...linked.map((name) => `worktrees/${name}`)].map((folder) => {
      const stats = orElse(() => tryStat(join(this.repository.commonDir, folder, 'FETCH_HEAD')), undefined);
      return stats?.size ? stats.mtimeMs : 0;
    });
    return Math.round(Math.max(...times)) || undefined;
  }

  private attempt<T>(work: () => T): T | undefined {
    const began = Date.now();
    try {
      return work();
    } catch (error) {
      if (error instanceof NoAnswer) return undefined;
      throw error;
    } finally {
      this.spent += Date.now() - began;
    }
  }

  private statOf(name: string): { text: string; at: number } {
    const known = this.stats.get(name);
    if (known) return known;
    const stats = orElse(() => tryStat(join(this.repository.commonDir, name)), undefined);
    // The next change may get the same time, if it comes within one tick of the file system's clock.
    const at = stats ? stats.ctimeMs + (stats.ctimeMs % 1000 ? 20 : 2000) : 0;
    const stat = { text: `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`, at };
    this.stats.set(name, stat);
    return stat;
  }

  /** Git changes a ref by renaming a file, which changes its folder. */
  private stampOf(watched: string[], { isGone }: BranchStanding, { last }: Subject): string {
    return `${shortHash(watched.map((name) => this.statOf(name).text).join(), 7)} ${isGone ? last?.sha : ''}`;
  }

  private read(subject: Subject): BranchStanding {
    const { branch } = subject;
    this.listed ??= { list: this.attempt(() => new BranchList(this.git, this.isDefault)) };
    const { list } = this.listed;
    if (!list) throw new NoAnswer();
    const key = keyOf(subject);
    const old = this.cache.get(key, '', Answers) ?? { comparisons: [], said: {} };
    const answers: Answers = { comparisons: [], said: {} };
    const standing = this.judge(list, subject, old, answers);
    const remoteRefs = [...list.remotes.map((remote) => `${remote}/${branch ?? 'HEAD'}`), standing.upstream ?? ''];
    const folders = [`refs/heads/${branch}`, ...remoteRefs.map((name) => `refs/remotes/${name}`)].flatMap(foldersOf);
    const watched = [...new Set(['packed-refs', 'config', 'shallow', 'reftable', 'refs/remotes', ...folders])];
    const isSettled = watched.every((name) => this.statOf(name).at < this.began);
    this.cache.set(key, '', {
      watched,
      stamp: isSettled ? this.stampOf(watched, standing, subject) : '',
      standing,
      ...answers,
    });
    return standing;
  }

  private judge(list: BranchList, subject: Subject, old: Answers, answers: Answers): BranchStanding {
    const recall = (question: string, find: () => string): string => {
      const key = shortHash(question, 7);
      answers.said[key] = old.said[key] ?? find();
      return answers.said[key];
    };
    const { branch, last } = subject;
    const local = branch === undefined ? undefined : list.local(branch)?.sha;
    const counterpart = branch === undefined ? undefined : list.counterpart(branch);
    const pushed = counterpart?.sha;
    const range = `${local}...${pushed}`;
    const [unpushed = 0, unpulled = 0] =
      local && pushed && local !== pushed
        ? recall(range, () => ask(this.git, 'rev-list', '--left-right', '--count', range, '--'))
            .split('\t')
            .map(Number)
        : [];
    // What was added on the remote, such as a reviewer's suggestion, is part of what gets merged.
    const tip = (unpushed ? local : (pushed ?? local)) ?? recall(`last ${last?.sha}`, () => this.findLastTip(subject));
    const about = {
      isGone: branch !== undefined && !local,
      remote: counterpart?.state ?? 'unknown',
      upstream: counterpart?.name,
      unpushed,
      unpulled,
    };
    const bases = list.bases();
    const compared = tip
      ? bases.map((base) => ({ name: base.name, pair: this.compareOnce(tip, base, old, answers) }))
      : [];
    const [nearest] = compared.toSorted(
      ({ pair: a }, { pair: b }) =>
        Number(!a.fork) - Number(!b.fork) || a.ahead - b.ahead || (a.ahead || !a.copied ? b.behind - a.behind : 0),
    );
    if (!nearest) return { ...about, base: bases[0]?.name, merged: 'no', ahead: 0, behind: 0, named: [] };
    const { base, fork, ahead, behind, copied, isForkMerged, named } = nearest.pair;
    // A branch that has only just been cut is in the base too. Its reflog tells the two apart.
    const isOwnFork = (): boolean =>
      local && branch
        ? recall(`own ${tip} ${fork}`, () => String(this.wasMadeOn(branch, tip, fork))) === 'true'
        : Boolean(last?.isOwn && fork?.startsWith(last.sha));
    const cameByMerge = fork === tip && isForkMerged && branch && (!local || about.upstream);
    const hasMerged = copied > 0 || cameByMerge || (fork && isOwnFork());
    const merged = !fork ? 'unknown' : !hasMerged ? 'no' : ahead ? 'partly' : 'yes';
    return {
      ...about,
      base: nearest.name,
      merged,
      ahead,
      behind,
      isCopied: copied > 0,
      named,
      commits: { tip, base, fork },
    };
  }

  private compareOnce(tip: string, { sha: base }: Tip, old: Answers, answers: Answers): Comparison {
    const known = answers.comparisons.find((pair) => pair.base === base);
    if (known) return known;
    // A clone that is made deeper may find the fork that it lacked.
    const earlier = old.comparisons.filter((pair) => pair.tip === tip && pair.fork);
    let pair = earlier.find((each) => each.base === base);
    for (const each of pair ? [] : earlier) {
      const range = `${each.base} ${base}`;
      if (!this.advances.has(range)) this.advances.set(range, readAdvance(this.git, each.base, base));
      const advance = this.advances.get(range);
      pair = advance && carryOver(each, base, advance);
      if (pair) break;
    }
    pair ??= compare(this.git, tip, base);
    answers.comparisons.push(pair);
    return pair;
  }

  /** Whether the fork is a commit of the branch's own, or the branch was only brought up to date after its last one. */
  private wasMadeOn(branch: string, tip: string, fork: string | undefined): boolean {
    const entries = ask(this.git, 'log', '-g', '-200', '--format=%H %gs', `refs/heads/${branch}`, '--')
      .split('\n')
      .map((line) => ({ sha: line.slice(0, line.indexOf(' ')), what: line.slice(line.indexOf(' ') + 1) }));
    const latest = entries.find(({ what }) => MADE_HERE.test(what) || STARTED_OVER.test(what));
    if (fork === tip) return MADE_HERE.test(latest?.what ?? '');
    return entries.some(({ sha, what }) => sha === fork && MADE_HERE.test(what));
  }

  /** Where a deleted branch stood when it was last left, or else when it was last seen. Empty if git lacks that commit. */
  private findLastTip({ branch, last }: Subject): string {
    if (branch) {
      const format = ['--date=unix', '--format=%H %gd %gs'];
      this.reflog ??= ask(this.git, 'log', '-g', '-1000', ...format, 'main-worktree/HEAD', '--').split('\n');
      const i = this.reflog.findIndex((line) => line.includes(`} checkout: moving from ${branch} to `));
      const leftAt = (Number(/@\{(\d+)\}/.exec(this.reflog[i] ?? '')?.[1]) + 1) * 1000;
      const sha = this.reflog[i + 1]?.split(' ', 1)[0];
      if (sha && leftAt >= (last?.at ?? 0)) return sha;
    }
    const isSha = last && /^[0-9a-f]{7,}$/.test(last.sha);
    return isSha ? ask(this.git, 'rev-list', '--no-walk', '--ignore-missing', last.sha, '--').trim() : '';
  }
}

import { shortHash } from '../text/words.ts';
import { BranchList, type RemoteState } from './branch-list.ts';
import { type Advance, ask, type Comparison, carryOver, compare, readAdvance } from './compare.ts';
import type { GitRunner } from './runner.ts';

/** How a branch stands, by local refs alone. */
export interface BranchStanding {
  /** The default branch that it was merged into, or else is nearest to. A repository may have none. */
  base?: string;
  /** `partly` has later commits that were not merged. `unknown` shares no history with the base, as in a shallow clone. */
  merged: 'yes' | 'partly' | 'no' | 'unknown';
  /** Its commits whose changes the base lacks, and the base's commits that it lacks. */
  ahead: number;
  behind: number;
  /** The base has commits of its under other ids, as after a squash or a rebase. */
  isCopied?: boolean;
  /** There is no local branch of its name any more. */
  isGone: boolean;
  remote: RemoteState;
  upstream?: string;
  unpushed: number;
  unpulled: number;
  /** The pull requests that the base's commits to its files name. */
  named: number[];
  /** Missing where there is no base, or git has no commit of it. */
  commits?: Pick<Comparison, 'tip' | 'base' | 'fork'>;
}

export interface LastCommit {
  sha: string;
  at: number;
  /** It was made there, and not only checked out. */
  isOwn: boolean;
}

/** What is asked about: a branch, a commit on a detached HEAD, or both, since the branch may be gone by now. */
export interface Subject {
  branch?: string;
  last?: LastCommit;
}

/** What git said of one branch, under the commits that it was about. It outlasts a change of the refs. */
export interface Answers {
  comparisons: Comparison[];
  said: Record<string, string>;
}

const MADE_HERE = /^(?:commit|cherry-pick|revert|am)\b/;
const STARTED_OVER = /^(?:reset|branch|clone):/;

/** The base that lacks least of a branch comes first, and of those the one that has gone furthest. */
const byNearness = (a: Comparison, b: Comparison): number =>
  Number(!a.fork) - Number(!b.fork) || a.ahead - b.ahead || (a.ahead || !a.copied ? b.behind - a.behind : 0);

/** Works out standings from git. What several branches need is asked once. Any method may throw `NoAnswer`. */
export class StandingReader {
  readonly list: BranchList;
  private readonly advances = new Map<string, Advance | undefined>();
  private headLog: string[] | undefined;

  constructor(
    private readonly git: GitRunner,
    isDefault: (branch: string) => boolean,
  ) {
    this.list = new BranchList(git, isDefault);
  }

  read(subject: Subject, old: Answers | undefined): Answers & { standing: BranchStanding } {
    const answers: Answers = { comparisons: [], said: {} };
    const recall = (question: string, find: () => string): string => {
      const key = shortHash(question, 7);
      answers.said[key] = old?.said[key] ?? find();
      return answers.said[key];
    };
    const { branch, last } = subject;
    const local = branch === undefined ? undefined : this.list.local(branch)?.sha;
    const {
      state = 'unknown',
      name: upstream,
      sha: pushed,
    } = branch === undefined ? {} : this.list.counterpart(branch);
    const range = `${local}...${pushed}`;
    const count = (): string => ask(this.git, 'rev-list', '--left-right', '--count', range, '--');
    const [unpushed = 0, unpulled = 0] =
      local && pushed && local !== pushed ? recall(range, count).split('\t').map(Number) : [];
    const about = { isGone: branch !== undefined && !local, remote: state, upstream, unpushed, unpulled };
    // What was added on the remote, such as a reviewer's suggestion, is part of what gets merged.
    const tip = (unpushed ? local : (pushed ?? local)) ?? recall(`last ${last?.sha}`, () => this.findLastTip(subject));

    const bases = this.list.bases();
    const shas = tip ? [...new Set(bases.map(({ sha }) => sha))] : [];
    answers.comparisons = shas.map((base) => this.compareAgain(tip, base, old?.comparisons ?? []));
    const [nearest] = answers.comparisons.toSorted(byNearness);
    const name = bases.find(({ sha }) => !nearest || sha === nearest.base)?.name;
    if (!nearest)
      return { ...answers, standing: { ...about, base: name, merged: 'no', ahead: 0, behind: 0, named: [] } };

    const { base, fork, ahead, behind, copied, isForkMerged, named } = nearest;
    // A branch that has only just been cut is in the base too. Its reflog tells the two apart.
    const isOwnFork = (): boolean =>
      local && branch
        ? recall(`own ${tip} ${fork}`, () => String(this.wasMadeOn(branch, tip, fork))) === 'true'
        : Boolean(last?.isOwn && fork?.startsWith(last.sha));
    const cameByMerge = fork === tip && isForkMerged && branch && (!local || upstream);
    const merged = !fork ? 'unknown' : !(copied || cameByMerge || isOwnFork()) ? 'no' : ahead ? 'partly' : 'yes';
    const commits = { tip, base, fork };
    return {
      ...answers,
      standing: { ...about, base: name, merged, ahead, behind, isCopied: copied > 0, named, commits },
    };
  }

  private compareAgain(tip: string, base: string, old: Comparison[]): Comparison {
    // A clone that is made deeper may find the fork that it lacked.
    const earlier = old.filter((pair) => pair.tip === tip && pair.fork);
    const same = earlier.find((pair) => pair.base === base);
    if (same) return same;
    for (const pair of earlier) {
      const range = `${pair.base} ${base}`;
      if (!this.advances.has(range)) this.advances.set(range, readAdvance(this.git, pair.base, base));
      const advance = this.advances.get(range);
      const carried = advance && carryOver(pair, base, advance);
      if (carried) return carried;
    }
    return compare(this.git, tip, base);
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
      this.headLog ??= ask(this.git, 'log', '-g', '-1000', ...format, 'main-worktree/HEAD', '--').split('\n');
      const i = this.headLog.findIndex((line) => line.includes(`} checkout: moving from ${branch} to `));
      const leftAt = (Number(/@\{(\d+)\}/.exec(this.headLog[i] ?? '')?.[1]) + 1) * 1000;
      const sha = this.headLog[i + 1]?.split(' ', 1)[0];
      if (sha && leftAt >= (last?.at ?? 0)) return sha;
    }
    const isSha = last && /^[0-9a-f]{7,}$/.test(last.sha);
    return isSha ? ask(this.git, 'rev-list', '--no-walk', '--ignore-missing', last.sha, '--').trim() : '';
  }
}

import { join, posix } from 'node:path';
import { orElse, tryStat } from '../system/files.ts';
import { shortHash } from '../text/words.ts';
import { compare, hashPath, listChanged, NoAnswer } from './compare.ts';
import { mapWorkTrees, type Repository } from './repository.ts';
import type { GitRunner } from './runner.ts';
import { type Answers, type BranchStanding, StandingReader, type Subject } from './standing.ts';

export interface RecordCache {
  get<T>(key: string, stamp: string): T | undefined;
  set(key: string, stamp: string, record: object): void;
}

interface Kept extends Answers {
  standing: BranchStanding;
  /** The standing holds for as long as these files and folders of git's have this stamp. */
  watched: string[];
  stamp?: string;
}

interface Stamp {
  text: string;
  /** Until then, a further change might get the same time, since a file system's clock goes in ticks. */
  settlesAt: number;
}

const keyOf = ({ branch, last }: Subject): string => shortHash(branch ?? `@${last?.sha}`, 7) + (branch?.length ?? 0);

/** The folders that a ref lies in, down from `refs`. Git changes a ref by renaming a file, which changes its folder. */
const foldersOf = (ref: string): string[] =>
  ref.includes('/') ? [...foldersOf(posix.dirname(ref)), posix.dirname(ref)] : [];

/** Keeps the standing of a repository's branches. While no ref has changed, it starts no git. */
export class Branches {
  private readonly known = new Map<string, BranchStanding | undefined>();
  private readonly stamps = new Map<string, Stamp>();
  private readonly began = Date.now();
  private opened: { reader?: StandingReader } | undefined;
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
    const id = `${subject.branch} ${subject.last?.sha}`;
    if (this.known.has(id)) return this.known.get(id);
    const kept = this.cache.get<Kept>(keyOf(subject), '');
    const isCurrent = kept && kept.stamp === this.stampFor(subject, kept).text;
    if (!isCurrent && !isUrgent && this.spent > this.budget) return undefined;
    const standing = isCurrent ? kept.standing : this.read(subject, kept);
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
      this.cache.get<string[]>(`${key} paths`, stamp) ??
      this.attempt(() => {
        const pair = this.cache.get<Kept>(key, '')?.comparisons.find((each) => each.tip === tip && each.base === base);
        const own = new Set([...(pair ?? compare(this.git, tip, base)).paths, ...edited.map(hashPath)]);
        const paths = listChanged(this.git, fork, base).filter((path) => own.has(hashPath(path)));
        this.cache.set(`${key} paths`, stamp, paths);
        return paths;
      })
    );
  }

  /** When a fetch last succeeded. Each work tree notes its own, and one that failed leaves an empty file. */
  get fetchedAt(): number | undefined {
    const times = [this.repository.commonDir, ...mapWorkTrees(this.repository).values()].map((folder) => {
      const stats = orElse(() => tryStat(join(folder, 'FETCH_HEAD')), undefined);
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

  private stampFor({ last }: Subject, { watched, standing }: Kept): Stamp {
    // Most branches lie in the same few folders.
    let stamp = this.stamps.get(watched.join());
    if (!stamp) {
      const stats = watched.map((name) => orElse(() => tryStat(join(this.repository.commonDir, name)), undefined));
      const changedAt = Math.max(...stats.map((each) => each?.ctimeMs ?? 0));
      const text = shortHash(stats.map((each) => `${each?.ino} ${each?.size} ${each?.ctimeMs}`).join(), 7);
      stamp = { text, settlesAt: changedAt + (changedAt % 1000 ? 20 : 2000) };
      this.stamps.set(watched.join(), stamp);
    }
    return standing.isGone ? { ...stamp, text: `${stamp.text} ${last?.sha}` } : stamp;
  }

  private read(subject: Subject, old: Kept | undefined): BranchStanding | undefined {
    this.opened ??= { reader: this.attempt(() => new StandingReader(this.git, this.isDefault)) };
    const { reader } = this.opened;
    const found = this.attempt(() => reader?.read(subject, old));
    if (!reader || !found) return undefined;
    const { branch = 'HEAD' } = subject;
    const onRemotes = [...reader.list.remotes.map((remote) => `${remote}/${branch}`), found.standing.upstream ?? ''];
    const folders = [`refs/heads/${branch}`, ...onRemotes.map((name) => `refs/remotes/${name}`)].flatMap(foldersOf);
    const kept = { ...found, watched: [...new Set(['packed-refs', 'config', 'shallow', 'reftable', ...folders])] };
    const { text, settlesAt } = this.stampFor(subject, kept);
    this.cache.set(keyOf(subject), '', { ...kept, stamp: settlesAt < this.began ? text : undefined });
    return found.standing;
  }
}

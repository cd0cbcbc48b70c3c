import { ask } from './compare.ts';
import type { GitRunner } from './runner.ts';

export interface Tip {
  /** As people write it: `main`, or `origin/main`. */
  name: string;
  sha: string;
}

/** A branch's counterpart on a remote. It is `unknown` where the clone does not fetch every branch. */
export type RemoteState = 'no-remote' | 'never-pushed' | 'pushed' | 'deleted' | 'unknown';

/** Other remotes are colleagues' forks or places to deploy to, and a push there finishes nothing. */
const MAIN_REMOTES = ['upstream', 'origin'];

/** Every branch that the repository knows of, here and on its remotes. It takes two runs of git, however many there are. */
export class BranchList {
  private readonly shas = new Map<string, string>();
  /** The branch that each remote's HEAD names. */
  private readonly heads: string[] = [];
  private readonly settings: string[];
  readonly remotes: string[];

  constructor(
    git: GitRunner,
    private readonly isDefault: (branch: string) => boolean,
  ) {
    const refs = ask(git, 'for-each-ref', '--format=%(objectname) %(refname) %(symref)', 'refs/heads', 'refs/remotes');
    for (const line of refs.split('\n')) {
      const [sha = '', ref = '', target] = line.split(' ');
      if (target) this.heads.push(target);
      else this.shas.set(ref, sha);
    }
    this.settings = ask(git, 'config', '--list', '-z').split('\0');
    this.remotes = [...new Set(this.settings.flatMap((entry) => /^remote\.(.+)\.url\n/.exec(entry)?.[1] ?? []))];
  }

  private values(key: string): string[] {
    return this.settings.filter((entry) => entry.startsWith(`${key}\n`)).map((entry) => entry.slice(key.length + 1));
  }

  private tipOf(kind: 'heads' | 'remotes', name: string): Tip | undefined {
    const sha = this.shas.get(`refs/${kind}/${name}`);
    return sha ? { name, sha } : undefined;
  }

  local(branch: string): Tip | undefined {
    return this.tipOf('heads', branch);
  }

  /** The default branches, those of remotes first. */
  bases(): Tip[] {
    const under = (prefix: string): string[] =>
      [...this.shas.keys()]
        .filter(
          (ref) => ref.startsWith(prefix) && (this.isDefault(ref.slice(prefix.length)) || this.heads.includes(ref)),
        )
        .map((ref) => ref.slice(prefix.length));
    const locals = under('refs/heads/');
    const remotes = new Set([...MAIN_REMOTES, ...locals.flatMap((name) => this.values(`branch.${name}.remote`))]);
    return [
      ...[...remotes].flatMap((remote) =>
        under(`refs/remotes/${remote}/`).flatMap((name) => this.tipOf('remotes', `${remote}/${name}`) ?? []),
      ),
      ...locals.flatMap((name) => this.local(name) ?? []),
    ];
  }

  counterpart(branch: string): { state: RemoteState; name?: string; sha?: string } {
    const remote = this.values(`branch.${branch}.remote`).at(-1);
    const merge = this.values(`branch.${branch}.merge`)
      .at(-1)
      ?.replace(/^refs\/heads\//, '');
    // A branch that was cut from another may well track that one, and be pushed under its own name.
    const tracked = remote && remote !== '.' && merge && !this.isDefault(merge) ? `${remote}/${merge}` : undefined;
    const own = [remote, 'origin', ...this.remotes].map((name) => `${name}/${branch}`);
    const tip = [...own, tracked ?? ''].map((name) => this.tipOf('remotes', name)).find(Boolean);
    if (tip) return { state: 'pushed', ...tip };
    if (!this.remotes.length) return { state: 'no-remote' };
    const fetchesAll = (name: string): boolean =>
      this.values(`remote.${name}.fetch`).some((refspec) => refspec.includes('refs/heads/*:'));
    if (tracked) return { state: fetchesAll(remote ?? '') ? 'deleted' : 'unknown', name: tracked };
    return { state: this.remotes.every(fetchesAll) ? 'never-pushed' : 'unknown' };
  }
}

import { join } from 'node:path';
import * as z from 'zod/mini';
import { maybeText } from '../journal/records.ts';
import { orElse, readBytes, tryStat } from '../system/files.ts';
import { parseJson, tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import type { Repository } from './repository.ts';
import type { GitRunner } from './runner.ts';

export interface Commit {
  sha: string;
  subject: string;
  at: number;
}

/** How many of the latest commits a briefing gives. */
export const LATEST_COMMITS = 5;

const Refs = lazySchema(() =>
  z.object({
    /** The state of the files that git changes whenever one of the others does. */
    stamp: z.string(),
    branch: maybeText,
    head: maybeText,
    hasStash: z.boolean(),
    /** The branch that origin's HEAD names. */
    origin: maybeText,
    /** The log of the latest commits. The Stop that sees a new one asks for it, which spares each start a run of git. */
    log: maybeText,
  }),
);
export type Refs = z.infer<typeof Refs>;

/** Keeps git's last answer from one hook to the next. */
export interface AnswerCache {
  read(): string | undefined;
  /** Whether it was kept. */
  write(text: string): boolean;
}

/** Every move of HEAD adds to its reflog. Where there is no such file, there is no stamp, and git is always asked. */
function stampOf({ gitDir, commonDir }: Repository): string {
  const files = [
    join(gitDir, 'logs/HEAD'),
    join(gitDir, 'HEAD'),
    join(commonDir, 'logs/refs/stash'),
    join(commonDir, 'refs/remotes/origin/HEAD'),
  ];
  const stats = orElse(() => files.map(tryStat), []);
  return stats[0] ? stats.map((each) => `${each?.ino} ${each?.size} ${each?.ctimeMs}`).join() : '';
}

function rebasedRef({ repository }: GitRunner): string | undefined {
  const names = ['rebase-merge', 'rebase-apply'].map((name) => join(repository?.gitDir ?? '', name, 'head-name'));
  return orElse(() => names.map((name) => readBytes(name)?.toString().trim()).find(Boolean), undefined);
}

function askRefs(git: GitRunner, stamp: string): Refs {
  const ask = (...args: string[]): string[] | undefined => git.runNamed(...args)?.split('\n');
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
  const named = ref === 'HEAD' ? rebasedRef(git) : ref;
  return {
    stamp,
    head,
    branch: /^refs\/heads\/(.+)/.exec(named ?? '')?.[1],
    hasStash: others.includes('refs/stash'),
    origin: others.find((other) => other?.startsWith('refs/remotes/origin/'))?.slice('refs/remotes/origin/'.length),
  };
}

export const askLog = (git: GitRunner, limit: number, range: string): string | undefined =>
  git.run('log', `-${limit}`, '--format=%H %ct %s', range, '--');

export const parseLog = (log: string): Commit[] =>
  log
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [sha = '', seconds, ...words] = line.split(' ');
      return { sha, at: Number(seconds) * 1000, subject: words.join(' ') };
    });

/** Where HEAD, the stash and origin's HEAD stand. Git is started only when its files have changed since the last answer. */
export function readRefs(git: GitRunner, cache?: AnswerCache): Refs {
  const stamp = cache && git.repository ? stampOf(git.repository) : '';
  const kept = stamp ? tryParse(Refs, parseJson(cache?.read() ?? '')) : undefined;
  if (kept?.stamp === stamp) return kept;
  const refs = askRefs(git, stamp);
  if (!stamp || !refs.head) return refs;
  const log = (kept?.head === refs.head && kept.log) || askLog(git, LATEST_COMMITS, refs.head);
  // A subject may hold a secret, and the rest is still worth keeping.
  if (!cache?.write(JSON.stringify({ ...refs, log }))) cache?.write(JSON.stringify(refs));
  return { ...refs, log };
}

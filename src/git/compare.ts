import { shortHash } from '../text/words.ts';
import type { GitRunner } from './runner.ts';

// How one commit stands to another. The answer depends on those two commits alone, so it can be kept.

export interface Comparison {
  tip: string;
  base: string;
  /** Their merge base. A shallow clone may have none. */
  fork?: string;
  /** The tip's commits whose changes the base lacks, and the base's commits that the tip lacks. */
  ahead: number;
  behind: number;
  /** How many of the tip's commits the base has under other ids, as after a squash or a rebase. */
  copied: number;
  /** The base came by the fork through a merge commit. */
  isForkMerged: boolean;
  /** Hashes of the paths that the tip has changed since the fork. */
  paths: string[];
  /** The pull requests that the base's commits to those paths name in their subjects. */
  named: number[];
}

/** Git failed or was too slow, so the whole question stays open. */
export class NoAnswer extends Error {}

export function ask(git: GitRunner, ...args: string[]): string {
  const answer = git.run('--literal-pathspecs', ...args);
  if (answer === undefined) throw new NoAnswer();
  return answer;
}

export const hashPath = (path: string): string => shortHash(path.normalize('NFC'), 6);

/** The mode and content that each changed path was left with. */
type Files = Map<string, string>;

interface LoggedCommit {
  sha: string;
  subject: string;
  files: Files;
}

const RAW = ['--raw', '-z', '--no-abbrev', '--no-renames'];
const PATCH = ['-p', '-U1', '--no-renames', '--no-ext-diff', '--no-textconv', '--full-index', '--submodule=short'];
/** More would not fit on a command line in Windows. */
const MOST_PATHS = 150;
const MOST_CANDIDATES = 100;
/** How many commits may have followed a squash for it still to be found by its patch. */
const MOST_LATER = 3;

const limitTo = (files: Files): string[] => (files.size > MOST_PATHS ? ['--'] : ['--', ...files.keys()]);

const parseRaw = (raw: string): Files =>
  new Map(
    [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)].map(([, mode, blob, path = '']) => [
      path,
      `${mode} ${blob}`,
    ]),
  );

/** The commits of a range that change any of these files, oldest first. */
function readLog(git: GitRunner, range: string, files: Files): LoggedCommit[] {
  const order = ['--reverse', '--topo-order', '--no-merges', '--full-history', '--no-follow'];
  const log = ask(git, 'log', ...order, ...RAW, '--format=%x01%H %s', range, ...limitTo(files));
  return log
    .split('\x01')
    .slice(1)
    .map((entry) => {
      const [, sha = '', subject = ''] = /^(\w+) ([^\0]*)/.exec(entry) ?? [];
      return { sha, subject, files: new Map([...parseRaw(entry)].filter(([path]) => files.has(path))) };
    })
    .filter((commit) => commit.files.size);
}

/** Whether one of these commits left all the files just as they are here. */
function passesThrough(commits: LoggedCommit[], files: Files): boolean {
  const equal = new Set<string>();
  return commits.some((commit) => {
    for (const [path, content] of commit.files)
      if (files.get(path) === content) equal.add(path);
      else equal.delete(path);
    return equal.size === files.size;
  });
}

/** A patch without line numbers and blob ids, as `git patch-id` reads it. That command needs a pipe, which we cannot have. */
const withoutPositions = (patch: string): string => patch.replace(/^(?:@@.*|index .*(?=\n--- ))/gm, '').trim();

const pathsOf = (files: Files): string => [...files.keys()].sort().join('\0');

/** What each of these commits does to these files. */
function readPatches(git: GitRunner, commits: LoggedCommit[], files: Files): string[] {
  const shas = commits.slice(0, MOST_CANDIDATES).map(({ sha }) => sha);
  const args = ['--no-walk=unsorted', '--no-follow', ...PATCH, '--format=%x00', ...shas, ...limitTo(files)];
  return shas.length
    ? ask(git, 'log', ...args)
        .split('\0')
        .slice(1)
        .map(withoutPositions)
    : [];
}

/** How many of the tip's commits, from the oldest on, the base has under other ids. `theirs` are the base's commits. */
function countCopied(git: GitRunner, { tip, base, ahead }: Comparison, files: Files, theirs: LoggedCommit[]): number {
  if (passesThrough(theirs, files)) return ahead;
  const own = readLog(git, `${base}..${tip}`, files);
  const soFar: Files = new Map();
  const beginnings = own.map(({ sha, files: changed }, i) => {
    for (const [path, content] of changed) soFar.set(path, content);
    return i < own.length - 1 ? { sha, files: new Map(soFar) } : { sha: tip, files };
  });
  // Where the base had changed the same files, only patches can tell. Those of other sets of files need no look.
  const wanted = new Set([...own, ...beginnings].map((commit) => pathsOf(commit.files)));
  const candidates = theirs.filter((commit) => wanted.has(pathsOf(commit.files)));
  const patches = new Set(readPatches(git, candidates, files));
  const isSquashed = (part: Pick<LoggedCommit, 'sha' | 'files'>): boolean =>
    candidates.some((commit) => pathsOf(commit.files) === pathsOf(part.files)) &&
    patches.has(withoutPositions(ask(git, 'diff', ...PATCH, `${base}...${part.sha}`, ...limitTo(files))));
  const squashed = beginnings.findLastIndex(
    (part, i) => passesThrough(theirs, part.files) || (own.length - i <= MOST_LATER + 1 && isSquashed(part)),
  );
  const rest = patches.size ? readPatches(git, own.slice(squashed + 1), files) : [];
  const rebased = [...rest, undefined].findIndex((patch) => !patch || !patches.has(patch));
  const copied = squashed + 1 + rebased;
  return copied && ahead - (own.length - copied);
}

export function compare(git: GitRunner, tip: string, base: string): Comparison {
  const graph =
    tip === base ? '' : ask(git, 'rev-list', '--left-right', '--boundary', '--parents', `${tip}...${base}`, '--');
  const marked = (mark: string): string[][] =>
    graph.split('\n').flatMap((line) => (line.startsWith(mark) ? [line.slice(1).split(' ')] : []));
  const [own, later, shared] = [marked('<'), marked('>'), marked('-')];
  const findFork = (): string | undefined =>
    shared.length > 1 ? ask(git, 'merge-base', tip, base).trim() : shared[0]?.[0];
  const fork = !own.length ? tip : !later.length ? base : findFork();
  const firstParents = new Map(later.map(([sha, parent]) => [sha, parent]));
  let onMainLine: string | undefined = base;
  while (firstParents.has(onMainLine)) onMainLine = firstParents.get(onMainLine);

  const files = parseRaw(fork && own.length ? ask(git, 'diff-tree', '-r', ...RAW, fork, tip) : '');
  const theirs = files.size && later.length ? readLog(git, `${tip}..${base}`, files) : [];
  const made = own.filter((line) => line.length <= 2).length;
  const pair = {
    tip,
    base,
    fork,
    // Commits that change nothing leave nothing to merge.
    ahead: fork && !files.size ? 0 : made || own.length,
    behind: later.length,
    copied: 0,
    isForkMerged: onMainLine !== fork,
    paths: [...files.keys()].map(hashPath),
    named: theirs.flatMap(({ subject }) => Number(/\([#!](\d+)\)$/.exec(subject)?.[1]) || []).slice(0, 100),
  };
  // Merging the base into it has left no difference, so the base had its changes already.
  if (fork && !files.size && made < own.length) return { ...pair, copied: made };
  const copied = theirs.length ? countCopied(git, pair, files, theirs) : 0;
  return { ...pair, copied, ahead: pair.ahead - copied };
}

/** The paths that differ between two commits. */
export const listChanged = (git: GitRunner, from: string, to: string): string[] =>
  from === to ? [] : [...parseRaw(ask(git, 'diff-tree', '-r', ...RAW, from, to)).keys()];

export interface Advance {
  commits: number;
  paths: Set<string>;
}

/** What a branch has gained, if it has only moved forward. The old commit may be gone by now. */
export function readAdvance(git: GitRunner, from: string, to: string): Advance | undefined {
  const [lost, gained] = git.run('rev-list', '--left-right', '--count', `${from}...${to}`, '--')?.split('\t') ?? [];
  return lost === '0'
    ? { commits: Number(gained), paths: new Set(listChanged(git, from, to).map(hashPath)) }
    : undefined;
}

/** A comparison still holds for a later base unless that has touched the tip's files. So a pull costs no process for each branch. */
export function carryOver(old: Comparison, base: string, { commits, paths }: Advance): Comparison | undefined {
  const holds =
    old.fork && (old.paths.length ? !old.ahead || !old.paths.some((path) => paths.has(path)) : old.fork === old.tip);
  return holds ? { ...old, base, behind: old.behind + commits } : undefined;
}

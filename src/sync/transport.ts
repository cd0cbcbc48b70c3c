import { spawnSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '../errors.ts';
import type { Project } from '../store/project.ts';
import { makeScratch } from '../store/scratch.ts';
import { openStore } from '../store/store.ts';
import { MEGABYTE, remove, withFile } from '../system/files.ts';
import { findProgram, runProgram } from '../system/spawn.ts';
import { inline } from '../text/plain.ts';
import { MINUTE } from '../text/time.ts';
import { type AskGit, REMOTE, reachingSettings, resolveUrl, type Setting } from './remote.ts';
import { SNAPSHOT_LIMITS } from './snapshot.ts';

const TIMEOUT = 10 * MINUTE;
/** What git says of a remote with the other hash. Older versions say the last of an empty one. */
const WRONG_HASH = /hash algorithm|mismatched algorithms|unexpected capabilities/;
const BATCH = 16 * MEGABYTE;

export interface RemoteFile {
  path: string;
  id: string;
  size: number;
}

/** The default branch, since HEAD may be on one with a first commit of its own, as `gh-pages` is. */
function trunkOf({ git }: Project, ask: AskGit): string {
  const refs = ask('for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes/origin').split('\n');
  return (
    refs.find((ref) => ref === 'refs/remotes/origin/HEAD') ??
    refs.find((ref) => git.isDefaultBranch(ref.replace(/^refs\/(?:heads|remotes\/origin)\//, ''))) ??
    'HEAD'
  );
}

/** These settings and no others. Git would add up a header or apply a rewrite twice if it read the user's files again. */
function environmentWith(settings: Setting[], folder: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?:WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|CONFIG(?:_\w+)?)$/.test(name),
  );
  const passed = settings.flatMap(([key, value], i) => [
    [`GIT_CONFIG_KEY_${i}`, key],
    [`GIT_CONFIG_VALUE_${i}`, value],
  ]);
  return {
    ...Object.fromEntries([...inherited, ...passed]),
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: join(folder, 'config'),
    // One of its messages is read.
    LANGUAGE: 'en',
  };
}

/**
 * A remote, reached from a scratch repository. So nothing is added to the project's own, and no hook of its runs.
 * Refs are filed under the project's first commit, so that one private repository can serve many projects.
 */
export class Transport {
  readonly url: string;
  private readonly prefix: string;
  private readonly folder: string;
  private readonly top: string;
  private readonly env: NodeJS.ProcessEnv;
  private hash: 'sha1' | 'sha256';

  constructor(
    private readonly project: Project,
    given: string,
    direction: 'push' | 'pull',
  ) {
    if (!project.repository) throw new Failure(`${project.root} is not in a git repository.`);
    this.top = project.repository.top;
    const ask: AskGit = (...args) => runProgram('git', args, project.root, 30_000).stdout?.trim() ?? '';
    this.url = resolveUrl(given, direction, this.top, ask);
    if (ask('rev-parse', '--is-shallow-repository') === 'true')
      throw new Failure(
        'This clone is shallow, so it lacks the first commit, by which the project is known. Run `git fetch --unshallow`.',
      );
    const first = ask('rev-list', '--max-parents=0', '--first-parent', trunkOf(project, ask), '--');
    if (!first) throw new Failure('This repository has no commit yet, and a project is known by its first.');
    this.prefix = `refs/continuity/${first.slice(0, 12)}/`;
    this.folder = makeScratch(openStore(project).folder);
    const settings = reachingSettings(given, ask);
    this.env = environmentWith([...settings, [`remote.${REMOTE}.url`, this.url]], this.folder);
    this.hash = ask('rev-parse', '--show-object-format') === 'sha256' ? 'sha256' : 'sha1';
    this.prepare();
    // The git that serves a remote in a folder takes these only from a file.
    for (const [key, value] of settings)
      if (key === 'safe.directory') this.git('prepare', ['config', '--global', '--add', '--', key, value]);
  }

  private prepare(): void {
    this.env.GIT_DIR = join(this.folder, this.hash);
    this.git('prepare', ['init', '-q', '--bare', '--template=', `--object-format=${this.hash}`]);
  }

  /** The remote may use the other hash than the project, and an empty one says so only by refusing. */
  private withRemotesHash(exchange: () => void): void {
    try {
      exchange();
    } catch (error) {
      if (!WRONG_HASH.test(messageOf(error))) throw error;
      this.hash = this.hash === 'sha1' ? 'sha256' : 'sha1';
      this.prepare();
      exchange();
    }
  }

  /** The URL without a password. */
  get shown(): string {
    return inline(this.project.redact(this.url.replace(/(?<=:\/\/)[^/@]*@/, '')));
  }

  private git(doing: string, args: string[], input?: string | number): Buffer {
    const { status, stdout, stderr, error } = spawnSync(
      findProgram('git') ?? join(this.folder, 'git'),
      ['-c', 'gc.auto=0', '-c', 'maintenance.auto=false', ...args],
      {
        // A relative path in a setting, such as that of an ssh key, starts here.
        cwd: this.top,
        env: this.env,
        input: typeof input === 'string' ? input : undefined,
        stdio: [typeof input === 'number' ? input : 'pipe', 'pipe', 'pipe'],
        timeout: TIMEOUT,
        maxBuffer: 2 * SNAPSHOT_LIMITS.file + BATCH,
        windowsHide: true,
      },
    );
    if (status === 0) return stdout;
    const said = (error?.message ?? String(stderr)).replaceAll(this.url, this.shown);
    throw new Failure(
      `Git could not ${doing} ${this.shown}, and nothing was changed: ${inline(this.project.redact(said), 500)}`,
    );
  }

  /** Replaces this machine's ref by one commit, with no parent, of these files. */
  push(machine: string, files: Iterable<[string, string]>): void {
    const stream = join(this.folder, 'stream');
    writeFileSync(
      stream,
      `commit refs/heads/snapshot\ncommitter session-continuity <> ${Math.floor(Date.now() / 1000)} +0000\ndata 8\nSnapshot\n`,
    );
    for (const [path, text] of files)
      appendFileSync(stream, `M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`);
    const refs = `+refs/heads/snapshot:${this.prefix}${machine}`;
    this.withRemotesHash(() => {
      withFile(stream, (fd) => this.git('prepare the snapshot for', ['fast-import', '--quiet'], fd));
      this.git('push to', ['push', '--quiet', REMOTE, refs]);
    });
  }

  /** The machines that have pushed this project. */
  listMachines(): string[] {
    const lines = String(this.git('reach', ['ls-remote', REMOTE, `${this.prefix}*`])).split('\n');
    const refs = lines.map((line) => line.split('\t')[1] ?? '').filter((ref) => ref.startsWith(this.prefix));
    return refs.map((ref) => ref.slice(this.prefix.length)).filter((name) => /^[0-9a-z-]{1,40}$/.test(name));
  }

  /** Fetches a machine's snapshot, and lists its files. Their paths are only ever compared. */
  download(machine: string): RemoteFile[] {
    const refs = `+${this.prefix}${machine}:refs/pulled`;
    this.withRemotesHash(() => this.git('fetch from', ['fetch', '--quiet', '--no-tags', REMOTE, refs]));
    return String(this.git('read the snapshot at', ['ls-tree', '-r', '-l', '-z', 'refs/pulled']))
      .split('\0')
      .flatMap((line) => {
        const [, id, size, path] = /^100644 blob (\w+) +(\d+)\t(.*)/s.exec(line) ?? [];
        return id && path ? [{ path, id, size: Number(size) }] : [];
      });
  }

  /** The id of the commit that was last pushed, or last downloaded. */
  commitOf(which: 'pushed' | 'downloaded'): string {
    const ref = which === 'pushed' ? 'refs/heads/snapshot' : 'refs/pulled';
    return String(this.git('read the snapshot at', ['rev-parse', ref])).trim();
  }

  /** The files' texts, read a few at a time. */
  *read(files: RemoteFile[]): Generator<[RemoteFile, string]> {
    for (let next = 0; next < files.length; ) {
      const batch: RemoteFile[] = [];
      for (let size = 0, file = files[next]; file && size < BATCH; file = files[++next]) {
        batch.push(file);
        size += file.size;
      }
      const bytes = this.git(
        'read the snapshot at',
        ['cat-file', '--batch'],
        batch.map(({ id }) => `${id}\n`).join(''),
      );
      let at = 0;
      for (const file of batch) {
        const start = bytes.indexOf('\n', at) + 1;
        at = start + file.size + 1;
        yield [file, bytes.toString('utf8', start, start + file.size)];
      }
    }
  }

  close(): void {
    remove(this.folder);
  }
}

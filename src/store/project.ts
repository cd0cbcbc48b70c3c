import { basename, dirname, join } from 'node:path';
import { Failure, hasCode } from '../errors.ts';
import type { Position } from '../git/git.ts';
import { Git } from '../git/git.ts';
import type { AnswerCache } from '../git/refs.ts';
import type { Repository } from '../git/repository.ts';
import { findRepository, isLinkedWorkTree } from '../git/repository.ts';
import { GitRunner } from '../git/runner.ts';
import { matchTracked } from '../git/tracked.ts';
import { createRedactor } from '../redact/custom.ts';
import type { Redactor } from '../redact/redact.ts';
import { ifAllowed, isInside, orElse, realPath, tryLstat, tryStat } from '../system/files.ts';
import { homeFolder, userFolder, workspacesFolder } from '../system/user-folders.ts';
import { memo } from '../text/memo.ts';
import { DAY } from '../text/time.ts';
import { shortHash } from '../text/words.ts';
import { readErased } from './erased.ts';
import { Folder } from './folder.ts';
import { ignoreMemory } from './gitignore.ts';
import { DEFAULT_SETTINGS, readSettings, SETTINGS_FILE, type Settings, userSettingsPath } from './settings.ts';

export const MEMORY = '.claude/memory';
const COMMAND_READ_TIME = 20_000;
/** Milliseconds. A local disk answers a hundred times sooner. */
const SLOW_CALL = 8;

/** A folder name for a path: readable, and distinct from others with the same last part. */
export const pathKey = (path: string): string =>
  `${basename(path)
    .replace(/[^\w]+/g, '-')
    .slice(0, 30)}-${shortHash(path, 7)}${shortHash(`${path.length}${path}`, 5)}`;

const realHome = memo(1, realPath);

/** The home folder and the top of the disk are no projects. */
export const isNoProject = (folder: string): boolean => folder === realHome(homeFolder()) || dirname(folder) === folder;

/** The git work tree around a folder, else the folder itself. A home folder under git does not count. */
export function rootAround(folder: string): string {
  const real = realPath(folder);
  const top = findRepository(real)?.top;
  return top && !isNoProject(top) ? top : real;
}

/** Whether a path of the project leads to a place inside it, wherever its links point. */
export function staysInside(root: string, path: string): boolean {
  let existing = path;
  while (!tryLstat(existing)) existing = dirname(existing);
  const real = realPath(existing);
  return isInside(root, real) && !isInside(join(root, '.git'), real) && !tryLstat(real)?.isSymbolicLink();
}

function isSurelyTracked(file: string): boolean {
  let isKnown = true;
  const isTracked = matchTracked(dirname(file), () => {
    isKnown = false;
  });
  return isTracked(basename(file)) && isKnown;
}

/** The user's settings under the project's, and a test for the patterns that may be the person's own. */
function loadSettings(
  root: string,
  warn: (message: string) => void,
): { settings: Settings; isOwn: (pattern: string) => boolean; unreadable?: string } {
  const file = join(root, '.claude', SETTINGS_FILE);
  let unreadable: string | undefined;
  const onUnreadable = (problem: string): void => {
    unreadable ??= problem;
  };
  // Whatever is wrong in a file may have been a longer retention, so nothing expires until it is mended.
  let isFaulty = false;
  const onFault = (message: string): void => {
    isFaulty = true;
    warn(message);
  };
  const users = readSettings([userSettingsPath()], onFault, DEFAULT_SETTINGS, onUnreadable);
  const isThere = file !== userSettingsPath() && tryLstat(file) && staysInside(root, file);
  const settings = readSettings(isThere ? [file] : [], onFault, users, onUnreadable);
  // Settings that came with the repository may neither delete memory sooner nor undo the user's switching us off.
  const safe = {
    enabled: settings.enabled && users.enabled,
    retentionDays:
      users.retentionDays && settings.retentionDays && Math.max(settings.retentionDays, users.retentionDays),
  };
  const oversteps = safe.enabled !== settings.enabled || safe.retentionDays !== settings.retentionDays;
  const real = isThere ? realPath(file) : file;
  const cameWithIt = oversteps && (real !== file || matchTracked(dirname(real), () => undefined)(basename(real)));
  let isTracked: boolean | undefined;
  const isOwn = (pattern: string): boolean => {
    isTracked ??= isSurelyTracked(real);
    return !isTracked || users.redactPatterns.includes(pattern);
  };
  const allowed = cameWithIt ? { ...settings, ...safe } : settings;
  return { settings: isFaulty || unreadable ? { ...allowed, retentionDays: null } : allowed, isOwn, unreadable };
}

/** One work tree, and the places that hold what we know about it. */
export class Project {
  readonly name: string;
  readonly key: string;
  readonly repository: Repository | undefined;
  /** Names the repository, for what all its work trees share. */
  readonly repositoryKey: string;
  /** Names the work tree within its repository, wherever the folder moves. */
  readonly tree: string;
  readonly git: Git;
  readonly settings: Settings;
  readonly redact: Redactor;
  /** Its part of the user's folder. */
  readonly own: Folder;
  readonly memory: Folder;
  /** False for the home folder, and where links would lead `.claude/memory` elsewhere. */
  readonly keepsMemoryInside: boolean;
  /** Each file call is slow, as on a network share. */
  readonly isOnSlowDisk: boolean;
  /** Set by a start on a slow disk, which leaves out what its briefing can do without, and what a Stop makes up for. */
  isHurried = false;
  /** The work tree that this run is about. What the repository's work trees share is opened once, for that one. */
  readonly origin: Project;
  /** Set by a command or a hook that promises to change nothing. Not even a cache is written then. */
  isReadOnly = false;
  private readonly siblings = new Map<string, Project>();
  readonly warnings = new Set<string>();
  /** Problems that an earlier hook has logged, and could not show. */
  readonly reports = new Set<string>();
  private tracked: ((name: string) => boolean) | undefined;

  constructor(
    readonly root: string,
    /** When a hook must stop reading logs. */
    private readonly hookDeadline?: number,
    origin?: Project,
  ) {
    this.origin = origin ?? this;
    this.name = basename(root) || root;
    this.key = pathKey(root);
    const isWorkspace = isInside(realPath(workspacesFolder()), root);
    const repository = isWorkspace ? undefined : findRepository(root);
    this.repository = repository && !isNoProject(repository.top) ? repository : undefined;
    this.repositoryKey =
      this.repository?.top === root ? pathKey(this.repository.commonDir) : pathKey(join(root, '.git'));
    const isLinked = this.repository?.top === root && isLinkedWorkTree(this.repository);
    this.tree = isLinked ? basename(this.repository?.gitDir ?? root) : '.';
    this.own = new Folder(join(userFolder(), 'projects', this.key));
    const runner = new GitRunner(this.repository, root, (trouble) =>
      this.warnOnce(`${trouble}, so briefings go without git's part`),
    );
    const answers: AnswerCache = {
      read: () => orElse(() => this.own.readText('refs.json'), undefined),
      // A branch's name may hold a secret.
      write: (text) =>
        orElse(() => {
          if (this.origin.isReadOnly || this.redact(text) !== text) return false;
          this.own.writeText('refs.json', text);
          return true;
        }, false),
    };
    this.git = new Git(runner, this.isInHook ? answers : undefined);
    const { settings, isOwn, unreadable } = loadSettings(root, this.warn);
    if (unreadable && !this.isInHook) this.warn(unreadable);
    this.settings = settings;
    const redactor = createRedactor({ sources: settings.redactPatterns, isOwn, erased: readErased() }, this.warnOnce);
    this.redact = (text) => {
      if (unreadable) throw new Failure(unreadable);
      return redactor(text);
    };
    const waits: number[] = [];
    const isUsable = (path: string): boolean => {
      const began = Date.now();
      const stats = ifAllowed(() => tryLstat(join(root, MEMORY, path)));
      waits.push(Date.now() - began);
      return stats?.isDirectory() ?? true;
    };
    this.keepsMemoryInside =
      !isNoProject(root) &&
      (isWorkspace || staysInside(root, join(root, '.claude'))) &&
      ['.', 'sessions'].every(isUsable);
    this.isOnSlowDisk = waits.length > 1 && Math.min(...waits) >= SLOW_CALL;
    this.memory = new Folder(this.keepsMemoryInside ? join(root, MEMORY) : this.own.pathOf('memory'), () =>
      this.prepareMemory(),
    );
  }

  readonly warn = (message: string): void => void this.warnings.add(message);
  /** For a trouble that lasts. Hooks would otherwise repeat it at every turn. */
  readonly warnOnce = (message: string): void => {
    const name = `told/${shortHash(message, 7)}`;
    if (this.isInHook && Date.now() - orElse(() => tryStat(this.own.pathOf(name))?.mtimeMs ?? 0, 0) < 7 * DAY) return;
    this.warn(message);
    if (this.isInHook && !this.origin.isReadOnly) orElse(() => this.own.writeText(name, ''), undefined);
  };
  readonly report = (message: string): void => void this.reports.add(message);

  /** A work tree of the same repository. */
  sibling(root: string): Project {
    const { origin } = this;
    if (root === origin.root) return origin;
    const sibling = origin.siblings.get(root) ?? new Project(root, this.hookDeadline, origin);
    origin.siblings.set(root, sibling);
    return sibling;
  }

  get isInHook(): boolean {
    return this.hookDeadline !== undefined;
  }

  /** When a read of logs that begins now must end. A command may take longer than a hook, but not for ever. */
  get deadline(): number {
    return this.hookDeadline ?? Date.now() + COMMAND_READ_TIME;
  }

  /** Where git stands now, with the branch redacted as a stored one is, so that the two can be compared. */
  position(): Position {
    const { branch, head } = this.git.position();
    return { branch: branch && this.redact(branch), head };
  }

  /** Whether something in the memory folder came with the repository. It is then not ours, and never believed. */
  isTracked(name: string): boolean {
    if (!this.keepsMemoryInside || !this.repository) return false;
    this.tracked ??= matchTracked(this.memory.path, () =>
      this.warnOnce(
        `git cannot say what it tracks in ${MEMORY}, so what may have come with the repository is neither read nor changed`,
      ),
    );
    return this.tracked(name);
  }

  /** Writes to the user's folder, which is read-only in Codex's sandbox. The next hook makes up for it. */
  tryInUserFolder(write: () => void): boolean {
    if (this.origin.isReadOnly) return false;
    try {
      write();
      return true;
    } catch (error) {
      if (hasCode(error, 'ENOSPC', 'EDQUOT'))
        this.warn(`the disk that holds ${userFolder()} is full, so no second copy is kept there`);
      else if (!hasCode(error, 'EROFS', 'EACCES', 'EPERM', 'ENOENT')) throw error;
      return false;
    }
  }

  /** Writes what can be made again. The thing that was asked for is done by then, so a failure is only a warning. */
  tryDerived(write: () => void): void {
    try {
      write();
    } catch (error) {
      if (error instanceof Failure || !(error instanceof Error) || !('errno' in error)) throw error;
      this.warn(`it is saved, but a file that derives from it is not up to date: ${error.message}`);
    }
  }

  /** Puts it on the list of projects. */
  register(): void {
    if (this.own.has('project.json')) return;
    this.tryInUserFolder(() => this.own.write('project.json', { root: this.root, repository: this.repositoryKey }));
  }

  private prepareMemory(): void {
    this.register();
    if (this.keepsMemoryInside) ignoreMemory(this.memory, (name) => this.isTracked(name));
  }
}

import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { hasCode } from '../errors.ts';
import { Git } from '../git/git.ts';
import { findRepository, mayTrack, type Position, positionOf, type Repository } from '../git/repository.ts';
import { createRedactor } from '../redact/custom.ts';
import { withoutErased } from '../redact/erased.ts';
import type { Redactor } from '../redact/redact.ts';
import { ifAllowed, isInside, realPath, tryLstat } from '../system/files.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { homeFolder, userFolder, workspacesFolder } from '../system/user-folders.ts';
import { plain } from '../text/plain.ts';
import { shortHash } from '../text/words.ts';
import { readErased } from './erased.ts';
import { Folder } from './folder.ts';
import { ignoreMemory } from './gitignore.ts';
import { readSettings, SETTINGS_FILE, type Settings, userSettingsPath } from './settings.ts';

export const MEMORY = '.claude/memory';
const COMMAND_READ_TIME = 20_000;

const ProjectRecord = lazySchema(() => z.object({ root: z.string(), repository: z.string() }));

/** A folder name for a path: readable, and distinct from others with the same last part. */
export const pathKey = (path: string): string =>
  `${basename(path)
    .replace(/[^\w]+/g, '-')
    .slice(0, 30)}-${shortHash(path, 7)}${shortHash(`${path.length}${path}`, 5)}`;

/** The home folder and the top of the disk are no projects. */
export const isNoProject = (folder: string): boolean => folder === realPath(homeFolder()) || dirname(folder) === folder;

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

/** The part of the user's folder that all a repository's work trees share. */
export const repositoryFolder = (key: string): Folder => new Folder(join(userFolder(), 'repositories', key));

export function knownProjects(): (z.infer<typeof ProjectRecord> & { own: Folder })[] {
  const user = new Folder(userFolder());
  return user.list('projects').flatMap((key) => {
    const registration = user.read(`projects/${key}/project.json`, ProjectRecord);
    return registration ? [{ ...registration, own: new Folder(user.pathOf(`projects/${key}`)) }] : [];
  });
}

/** One work tree, and the places that hold what we know about it. */
export class Project {
  readonly name: string;
  readonly key: string;
  readonly repository: Repository | undefined;
  /** Names the repository, for what all its work trees share. */
  readonly repositoryKey: string;
  readonly git: Git;
  readonly settings: Settings;
  readonly redact: Redactor;
  /** Its part of the user's folder. */
  readonly own: Folder;
  readonly memory: Folder;
  /** False for the home folder, and where links would lead `.claude/memory` elsewhere. */
  readonly keepsMemoryInside: boolean;
  readonly warnings = new Set<string>();
  /** Problems that an earlier hook has logged, and could not show. */
  readonly reports = new Set<string>();
  private mayTrackMemory: boolean | undefined;

  constructor(
    readonly root: string,
    /** When a hook must stop reading logs. */
    private readonly hookDeadline?: number,
  ) {
    this.name = basename(root) || root;
    this.key = pathKey(root);
    const isWorkspace = isInside(realPath(workspacesFolder()), root);
    const repository = isWorkspace ? undefined : findRepository(root);
    this.repository = repository && !isNoProject(repository.top) ? repository : undefined;
    this.repositoryKey =
      this.repository?.top === root ? pathKey(this.repository.commonDir) : pathKey(join(root, '.git'));
    this.git = new Git(this.repository && root);
    const ownSettings = join(root, '.claude', SETTINGS_FILE);
    const files = [userSettingsPath(), ...(staysInside(root, ownSettings) ? [ownSettings] : [])];
    const users = readSettings(files.slice(0, 1), this.warn);
    const settings = readSettings([...new Set(files)].slice(1), this.warn, users);
    // Settings that came with the repository may neither delete memory sooner nor undo the user's switching us off.
    const safe = {
      enabled: settings.enabled && users.enabled,
      retentionDays: Math.max(settings.retentionDays, users.retentionDays),
    };
    const oversteps = safe.enabled !== settings.enabled || safe.retentionDays !== settings.retentionDays;
    this.settings = oversteps && this.git.tracks(`.claude/${SETTINGS_FILE}`) ? { ...settings, ...safe } : settings;
    const redactor = createRedactor(this.settings.redactPatterns, this.warn);
    const erased = readErased();
    this.redact = erased.length ? (text) => redactor(withoutErased(plain(text), erased)) : redactor;
    this.own = new Folder(join(userFolder(), 'projects', this.key));
    const isUsable = (path: string): boolean =>
      ifAllowed(() => tryLstat(join(root, MEMORY, path)))?.isDirectory() ?? true;
    this.keepsMemoryInside =
      !isNoProject(root) &&
      (isWorkspace || staysInside(root, join(root, '.claude'))) &&
      ['.', 'sessions', 'recent'].every(isUsable);
    this.memory = new Folder(this.keepsMemoryInside ? join(root, MEMORY) : this.own.pathOf('memory'), () =>
      this.prepareMemory(),
    );
  }

  readonly warn = (message: string): void => void this.warnings.add(message);
  readonly report = (message: string): void => void this.reports.add(message);

  get isInHook(): boolean {
    return this.hookDeadline !== undefined;
  }

  /** When a read of logs that begins now must end. A command may take longer than a hook, but not for ever. */
  get deadline(): number {
    return this.hookDeadline ?? Date.now() + COMMAND_READ_TIME;
  }

  /** Where git stands now, with the branch redacted as a stored one is, so that the two can be compared. */
  position(): Position {
    const { branch, head } = positionOf(this.repository);
    return { branch: branch && this.redact(branch), head };
  }

  /** Whether something in the memory folder came with the repository. It is then not ours, and never believed. */
  isTracked(name: string): boolean {
    this.mayTrackMemory ??= this.repository !== undefined && mayTrack(this.repository, /\.claude(?:\/?\0|\/memory)/i);
    return this.keepsMemoryInside && this.mayTrackMemory && this.git.tracks(`${MEMORY}/${name}`);
  }

  /** Writes to the user's folder, which is read-only in Codex's sandbox. The next hook makes up for it. */
  tryInUserFolder(write: () => void): void {
    try {
      write();
    } catch (error) {
      if (!hasCode(error, 'EROFS', 'EACCES', 'EPERM', 'ENOENT')) throw error;
    }
  }

  /** Puts it on the list of projects. */
  register(): void {
    if (this.own.has('project.json')) return;
    this.tryInUserFolder(() => this.own.write('project.json', { root: this.root, repository: this.repositoryKey }));
  }

  private prepareMemory(): void {
    this.register();
    if (this.keepsMemoryInside) ignoreMemory(this.memory, this.repository, () => this.isTracked('.gitignore'));
  }
}

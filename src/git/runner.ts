import { join } from 'node:path';
import { orElse, readBytes } from '../system/files.ts';
import { runProgram } from '../system/spawn.ts';
import type { Repository } from './repository.ts';

const TIMEOUT = 1200;

// A folder can arrive with its own `.git/config`, and several settings there name a program to run. No optional locks,
// since a hook must never leave an index.lock.
const SETTINGS = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'protocol.allow=never',
  'log.showSignature=false',
  'color.ui=never',
  'core.quotePath=false',
];
const SAFE = ['--no-optional-locks', ...SETTINGS.flatMap((setting) => ['-c', setting])];

/** Runs git for read-only questions. Where git is missing, fails or is slow, the answer is nothing. */
export class GitRunner {
  /** Why git cannot answer at all here, once that is known. */
  trouble: string | undefined;
  private isSlow = false;
  private filtersOff: { args?: string[] } | undefined;

  constructor(
    readonly repository: Repository | undefined,
    readonly folder: string,
    private readonly onTrouble: (trouble: string) => void = () => undefined,
    private readonly timeout = TIMEOUT,
  ) {}

  run(...args: string[]): string | undefined {
    if (!this.repository || this.isSlow) return undefined;
    const { stdout, stderr, timedOut, isMissing } = runProgram('git', [...SAFE, ...args], this.folder, this.timeout, {
      GIT_NO_LAZY_FETCH: '1',
      GIT_ALLOW_PROTOCOL: '',
      LC_ALL: 'C',
    });
    this.isSlow = timedOut;
    const isRefused = /dubious ownership|unsafe repository/.test(stderr);
    const trouble = isMissing
      ? 'git could not be started'
      : timedOut
        ? 'git gave no answer in time'
        : isRefused
          ? 'git refuses this repository, since another user owns it (see its safe.directory setting)'
          : undefined;
    if (trouble && !this.trouble) this.onTrouble(trouble);
    this.trouble ??= trouble;
    return stdout;
  }

  lines(...args: string[]): string[] | undefined {
    return this.run(...args)
      ?.split('\n')
      .filter(Boolean);
  }

  /** For questions that run no program of the repository's. Named outright, it is read also when another user owns it. */
  runNamed(...args: string[]): string | undefined {
    return (
      this.repository && this.run(`--git-dir=${this.repository.gitDir}`, `--work-tree=${this.repository.top}`, ...args)
    );
  }

  /** For questions that compare files, which git would first pass through the repository's own filters. */
  runUnfiltered(...args: string[]): string | undefined {
    this.filtersOff ??= { args: this.switchOffFilters() };
    return this.filtersOff.args && this.run(...this.filtersOff.args, ...args);
  }

  private switchOffFilters(): string[] | undefined {
    if (!this.repository) return undefined;
    const files = [join(this.repository.commonDir, 'config'), join(this.repository.gitDir, 'config.worktree')];
    const mayHaveOne = (file: string): boolean => orElse(() => /filter|include/i.test(String(readBytes(file))), true);
    if (!files.some(mayHaveOne)) return [];
    const listed = this.run('config', '--list', '--show-scope', '--name-only', '-z');
    const names = [...(listed ?? '').matchAll(/(?:^|\0)(?:local|worktree)\0(filter\.[^\0]*)\.\w+(?=\0)/g)].map(
      ([, name]) => name ?? '',
    );
    // A name with `=` cannot be given with -c.
    if (listed === undefined || names.some((name) => name.includes('='))) return undefined;
    return [...new Set(names)].flatMap((name) =>
      ['clean=', 'smudge=', 'process=', 'required=false'].flatMap((setting) => ['-c', `${name}.${setting}`]),
    );
  }
}

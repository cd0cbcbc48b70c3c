import type * as ChildProcess from 'node:child_process';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { memo } from '../text/memo.ts';
import { orElse, tryStat } from './files.ts';

export interface Ran {
  stdout?: string;
  stderr: string;
  timedOut: boolean;
  isMissing: boolean;
}

/** A program's path, from the absolute folders on PATH alone. Left to itself, Windows looks in the working folder first. */
export function findProgram(name: string): string | undefined {
  if (name !== basename(name)) return name;
  const endings =
    process.platform === 'win32' && !/\.(?:exe|com|cmd|bat)$/i.test(name) ? ['.exe', '.com', '.cmd', '.bat'] : [''];
  const folders = (process.env.PATH ?? '/usr/bin:/bin')
    .split(delimiter)
    .map((folder) => folder.replace(/^"|"$/g, ''))
    .filter(isAbsolute);
  const isProgram = (path: string): boolean => {
    const stats = orElse(() => tryStat(path), undefined);
    return Boolean(stats?.isFile() && (process.platform === 'win32' || stats.mode & 0o111));
  };
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find(isProgram);
}

const locatedOn = memo(10, (_searchPath) => memo(10, (name) => findProgram(name) ?? ''));

/** Runs a program briefly. `stdout` is missing if it failed. */
export function runProgram(
  name: string,
  args: string[],
  cwd: string | undefined,
  timeout: number,
  variables: object = {},
): Ran {
  const program = locatedOn(process.env.PATH ?? '')(name);
  if (!program) return { stderr: '', timedOut: false, isMissing: true };
  // Loaded on use, since it takes milliseconds.
  const { spawnSync }: typeof ChildProcess = process.getBuiltinModule('node:child_process');
  // Git's own variables would point it at another repository.
  const inherited = Object.entries(process.env).filter(
    ([variable]) => !/^GIT_(?:DIR|WORK_TREE|INDEX_FILE)$/.test(variable),
  );
  const { status, stdout, stderr, signal } = spawnSync(program, args, {
    cwd,
    env: { ...Object.fromEntries(inherited), ...variables },
    timeout,
    killSignal: 'SIGKILL',
    // A piped stdin fails with EPERM in Codex's sandbox.
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 8 << 20,
    windowsHide: true,
  });
  return {
    stdout: status === 0 ? stdout : undefined,
    stderr: stderr ?? '',
    timedOut: signal !== null,
    isMissing: status === null && signal === null,
  };
}

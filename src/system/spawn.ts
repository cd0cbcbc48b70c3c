import type * as ChildProcess from 'node:child_process';

export interface Ran {
  stdout?: string;
  timedOut: boolean;
}

/** Runs a program briefly. `stdout` is missing if it failed. */
export function runProgram(program: string, args: string[], cwd: string | undefined, timeout: number): Ran {
  // Loaded on use: most Stop hooks start nothing, and this module takes milliseconds.
  const { spawnSync }: typeof ChildProcess = process.getBuiltinModule('node:child_process');
  // Git's own variables would point it at another repository.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^GIT_(?:DIR|WORK_TREE|INDEX_FILE)$/.test(name)),
  );
  const { status, stdout, signal } = spawnSync(program, args, {
    cwd,
    env,
    timeout,
    killSignal: 'SIGKILL',
    // A piped stdin fails with EPERM in Codex's sandbox.
    stdio: ['ignore', 'pipe', 'ignore'],
    encoding: 'utf8',
    maxBuffer: 8 << 20,
    windowsHide: true,
  });
  return { stdout: status === 0 ? stdout : undefined, timedOut: signal !== null };
}

import type * as ChildProcess from 'node:child_process';
import type { ChildProcessWithoutNullStreams, CommonSpawnOptions } from 'node:child_process';
import { Failure, hasCode } from '../errors.ts';
import { findProgram } from '../system/spawn.ts';
import { inline } from '../text/plain.ts';
import { defuse } from './defuse.ts';

const TIMEOUT = 120_000;
const VERSION_TIMEOUT = 15_000;
const KEPT = 2000;
// These belong to the session that called us. A client that inherits them takes itself for a part of that session.
const CALLERS_OWN =
  /^(?:CLAUDECODE|CLAUDE_(?:PID|ENV_FILE|CODE_(?:SESSION_\w+|ENTRYPOINT|EFFORT_LEVEL))|CODEX_(?:THREAD|SESSION)_ID)$/;

const LARGEST_ANSWER = 4_000_000;

export interface ClientProcess {
  child: ChildProcessWithoutNullStreams;
  /** Resolves when it exits well, and otherwise says what went wrong. */
  finished: Promise<void>;
}

/** Warnings come first in a client's output, and the reason for its exit last. An `Error` may go on for lines. */
function failureOf(program: string, output: string): Failure {
  const lines = output.trim().split('\n').slice(-4);
  const reason =
    inline(lines.slice(lines.findLastIndex((line) => /^error\b/i.test(line))).join(' '), 300).replace(/\.$/, '') ||
    'it gave no reason';
  const cure = process.env.CODEX_SANDBOX_NETWORK_DISABLED
    ? " Another agent cannot start inside Codex's sandbox, so run this outside it."
    : '';
  return new Failure(`\`${program}\` failed: ${reason}.${cure}`);
}

const isWindows = process.platform === 'win32';

/** How to start a host's own program, with our hooks off so that it is not taken for a session. */
function launchOf(path: string, args: string[]): { file: string; words: string[]; options: CommonSpawnOptions } {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !CALLERS_OWN.test(name))),
    SESSION_CONTINUITY: 'off',
    // A .cmd file starts Node by name, which cmd would look for in the working folder first.
    NoDefaultCurrentDirectoryInExePath: '1',
  };
  // On Windows npm installs a .cmd file, which only a shell starts. The arguments are ours, and hold no user's text.
  const shell = isWindows && /\.(?:cmd|bat)$/i.test(path);
  const quoted = (word: string): string => (shell ? `"${word}"` : word);
  return { file: quoted(path), words: args.map(quoted), options: { env, shell, windowsHide: true } };
}

// Loaded on use, since hooks load every host and start no client.
const processes = (): typeof ChildProcess => process.getBuiltinModule('node:child_process');

/** What a client gives as its version. Nothing if it is not on PATH, or does not answer. */
export function versionOf(program: string): string | undefined {
  const path = findProgram(program);
  if (!path) return undefined;
  const { file, words, options } = launchOf(path, ['--version']);
  const { status, stdout } = processes().spawnSync(file, words, {
    ...options,
    stdio: ['ignore', 'pipe', 'ignore'],
    encoding: 'utf8',
    timeout: VERSION_TIMEOUT,
    killSignal: 'SIGKILL',
  });
  return status === 0 ? /\d+\.\d+\.\d+/.exec(stdout)?.[0] : undefined;
}

export function startClient(program: string, args: string[], cwd: string, isOwn = false): ClientProcess {
  const path = findProgram(program);
  if (!path) throw new Failure(`The \`${program}\` command was not found on PATH.`);
  const { file, words, options } = launchOf(path, args);
  const child = processes().spawn(file, words, { ...options, cwd, stdio: 'pipe', detached: !isWindows });
  // It leads a process group, so that whatever it has started ends with it.
  const end = (): void => {
    try {
      if (child.pid) process.kill(isWindows ? child.pid : -child.pid, 'SIGKILL');
    } catch (error) {
      if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
    }
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  };
  const interrupt = (): void => {
    end();
    process.exit(1);
  };
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, interrupt);
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    end();
  }, TIMEOUT);
  let said = '';
  child.stdout.setEncoding('utf8');
  // A host's client prints its errors on either stream. What a person's own command answers is never repeated.
  for (const stream of isOwn ? [child.stderr] : [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      said = (said + text).slice(-KEPT);
    });
  }
  // A program may exit without reading. Its exit code then says how it went.
  child.stdin.on('error', () => child.stdin.destroy());
  const finished = new Promise<void>((resolve, reject) => {
    child.on('error', (cause) =>
      reject(
        hasCode(cause, 'ENOENT')
          ? new Failure(`The \`${program}\` command was not found on PATH.`, { cause })
          : failureOf(program, cause.message),
      ),
    );
    child.on('close', (code) =>
      code === 0 ? resolve() : reject(failureOf(program, isLate ? 'it gave no answer in time' : said)),
    );
  }).finally(() => {
    clearTimeout(timer);
    for (const signal of ['SIGINT', 'SIGTERM']) process.off(signal, interrupt);
  });
  return { child, finished };
}

/** What a program prints for one prompt, which is defused. `isOwn` says that the person named the program. */
export async function askProgram(
  [program = '', ...args]: string[],
  prompt: string,
  cwd: string,
  isOwn = false,
): Promise<string> {
  const { child, finished } = startClient(program, args, cwd, isOwn);
  let answer = '';
  child.stdout.on('data', (text: string) => {
    if (answer.length < LARGEST_ANSWER) answer += text;
  });
  const defused = defuse(prompt);
  child.stdin.end(defused.prompt);
  await finished;
  return defused.restore(answer.trim());
}

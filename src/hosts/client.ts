import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { Failure, hasCode } from '../errors.ts';
import { inline } from '../text/plain.ts';

const TIMEOUT = 120_000;
// These name the session that called us. A client that inherits them takes itself for a part of that session.
const CALLERS_OWN =
  /^(?:CLAUDECODE|CLAUDE_(?:PID|ENV_FILE|CODE_(?:SESSION_\w+|ENTRYPOINT))|CODEX_(?:THREAD|SESSION)_ID)$/;

export interface Client {
  child: ChildProcessWithoutNullStreams;
  /** Resolves when it exits well, and otherwise says what went wrong. */
  finished: Promise<void>;
}

/** Starts a host's own program, with our hooks off so that it is not taken for a session. */
export function startClient(program: string, args: string[], cwd: string): Client {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !CALLERS_OWN.test(name))),
    SESSION_CONTINUITY: 'off',
  };
  // On Windows npm installs a .cmd file, which only a shell starts. The arguments are ours, and hold no user's text.
  const isWindows = process.platform === 'win32';
  const child = spawn(program, isWindows ? args.map((arg) => `"${arg}"`) : args, { cwd, env, shell: isWindows });
  const timer = setTimeout(() => child.kill(), TIMEOUT);
  let complaint = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      complaint = (complaint + text).slice(-300);
    });
  }
  child.stdin.on('error', () => child.kill());
  const finished = new Promise<void>((resolve, reject) => {
    child.on('error', (cause) =>
      reject(
        new Failure(hasCode(cause, 'ENOENT') ? `The \`${program}\` command was not found on PATH.` : cause.message, {
          cause,
        }),
      ),
    );
    child.on('close', (code) =>
      code === 0
        ? resolve()
        : reject(new Failure(`\`${program}\` failed: ${inline(complaint) || 'it gave no answer in time'}`)),
    );
  }).finally(() => clearTimeout(timer));
  return { child, finished };
}

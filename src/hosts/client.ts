import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { Failure, hasCode } from '../errors.ts';
import { inline } from '../text/plain.ts';

const TIMEOUT = 120_000;
const KEPT = 2000;
// These name the session that called us. A client that inherits them takes itself for a part of that session.
const CALLERS_OWN =
  /^(?:CLAUDECODE|CLAUDE_(?:PID|ENV_FILE|CODE_(?:SESSION_\w+|ENTRYPOINT))|CODEX_(?:THREAD|SESSION)_ID)$/;

export interface ClientProcess {
  child: ChildProcessWithoutNullStreams;
  /** Resolves when it exits well, and otherwise says what went wrong. */
  finished: Promise<void>;
}

/** Warnings come first in a client's output, and the reason for its exit last. */
function failureOf(program: string, output: string): Failure {
  const reason = inline(output.trim().split('\n').at(-1) ?? '', 300).replace(/\.$/, '') || 'it gave no reason';
  const cure = process.env.CODEX_SANDBOX_NETWORK_DISABLED
    ? " Another agent cannot start inside Codex's sandbox, so run this outside it."
    : '';
  return new Failure(`\`${program}\` failed: ${reason}.${cure}`);
}

/** Starts a host's own program, with our hooks off so that it is not taken for a session. */
export function startClient(program: string, args: string[], cwd: string): ClientProcess {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !CALLERS_OWN.test(name))),
    SESSION_CONTINUITY: 'off',
  };
  // On Windows npm installs a .cmd file, which only a shell starts. The arguments are ours, and hold no user's text.
  const isWindows = process.platform === 'win32';
  // Loaded on use, since hooks load every host and start no client.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const child = spawn(program, isWindows ? args.map((arg) => `"${arg}"`) : args, { cwd, env, shell: isWindows });
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    child.kill();
  }, TIMEOUT);
  let said = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      said = (said + text).slice(-KEPT);
    });
  }
  child.stdin.on('error', () => child.kill());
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
  }).finally(() => clearTimeout(timer));
  return { child, finished };
}

import { spawn } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { until } from './until.ts';

export interface Place {
  cwd: string;
  env: Record<string, string>;
}

export interface Exit {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Starts a program that ends with the test at the latest. Nothing blocks, since the mocks answer from this process. */
export function startProcess({ cwd, env }: Place, program: string, args: string[]) {
  const child = spawn(program, args, { cwd, env, detached: true });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
    });
  }
  for (const source of [child, child.stdin]) {
    source.on('error', (error: Error) => {
      output.stderr += `\n${error.message}`;
    });
  }
  let isOver = false;
  const exited = new Promise<Exit>((resolve) =>
    child.on('close', (code) => {
      isOver = true;
      resolve({ code, ...output });
    }),
  );
  /** `kill -9`, for the program and the children in its group. */
  function kill(): Promise<Exit> {
    if (child.pid && child.exitCode === null && !child.signalCode) process.kill(-child.pid, 'SIGKILL');
    return exited;
  }
  onTestFinished(async () => void (await kill()));

  const lines = (): unknown[] => jsonLines(output.stdout);
  return {
    kill,
    lines,
    send: (message: object): void => void child.stdin.write(`${JSON.stringify(message)}\n`),
    /** Closes its input, and waits for it to exit. */
    end(): Promise<Exit> {
      child.stdin.end();
      return exited;
    },
    /** Waits until `pick` finds something among the JSON lines that it has printed. */
    waitFor: <T>(pick: (printed: unknown[]) => T | undefined): Promise<T> =>
      until(
        () => {
          const found = pick(lines());
          if (!found && isOver) throw new Error(`${program} exited early:\n${output.stderr}\n${output.stdout}`);
          return found;
        },
        () => output.stderr,
      ),
  };
}

/** The finished lines of a stream of JSON. */
const jsonLines = (text: string): unknown[] =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export const attempt = (place: Place, program: string, ...args: string[]): Promise<Exit> =>
  startProcess(place, program, args).end();

/** What a program prints. It must exit 0. */
export async function run(place: Place, program: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await attempt(place, program, ...args);
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${code}:\n${stderr}\n${stdout}`);
  return stdout;
}

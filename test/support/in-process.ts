import { join } from 'node:path';
import { PassThrough, Readable, Writable } from 'node:stream';
import { types } from 'node:util';
import { runCli } from '../../src/cli/run.ts';
import { COMMANDS } from '../../src/commands/table.ts';
import { handleHook } from '../../src/hooks/handle.ts';
import { ROOT } from './system.ts';

/** What a process would be started with. */
export interface Start {
  input: string;
  cwd: string;
  env: Record<string, string | undefined>;
}

function replaceEnvironment(env: Start['env']): void {
  for (const name of Object.keys(process.env)) if (env[name] === undefined) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
}

/** Makes this process look like a child of itself that was started so. Returns what undoes it. */
function enter({ cwd, env }: Omit<Start, 'input'>): () => void {
  const before = { cwd: process.cwd(), env: { ...process.env }, ppid: process.ppid };
  process.chdir(cwd);
  replaceEnvironment(env);
  Object.defineProperty(process, 'ppid', { get: () => process.pid });
  return () => {
    Object.defineProperty(process, 'ppid', { get: () => before.ppid });
    replaceEnvironment(before.env);
    process.chdir(before.cwd);
  };
}

function within<T>(start: Start, work: () => T): T {
  const leave = enter(start);
  try {
    return work();
  } finally {
    leave();
  }
}

const HOOK_NAMES = {
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
  'pre-compact': 'PreCompact',
  stop: 'Stop',
  'subagent-start': 'SubagentStart',
  'subagent-stop': 'SubagentStop',
  'session-end': 'SessionEnd',
} as const;
export type HookName = keyof typeof HOOK_NAMES;

export function callHook(name: HookName, flags: string[], start: Start) {
  const input = { stdin: start.input, flags, launcher: join(ROOT, 'bin/session-continuity'), startedAt: Date.now() };
  return { status: 0, stdout: within(start, () => handleHook(HOOK_NAMES[name], input)), stderr: '' };
}

/** Whether a command line names a command that waits for something. */
export const waits = ([name]: string[]): boolean =>
  name === 'mcp' ||
  Object.values(COMMANDS)
    .flat()
    .some((command) => 'run' in command && command.usage.split(' ')[0] === name && types.isAsyncFunction(command.run));

/** With `answers` the streams are a terminal's, where a person types one after each question. */
function startCommand(args: string[], input: string, answers?: string[]) {
  const keys = Object.assign(new PassThrough(), { isTTY: true });
  const answer = (): void => void (answers?.length ? keys.write(`${answers.shift()}\n`) : keys.end());
  const output = { stdout: '', stderr: '' };
  const collect = (name: keyof typeof output): Writable =>
    new Writable({
      write(chunk, _, done) {
        output[name] += chunk;
        if (/\[y\/n\] $/i.test(String(chunk))) setImmediate(answer);
        done();
      },
    });
  const streams = {
    stdin: answers ? keys : Readable.from([Buffer.from(input)]),
    stdout: collect('stdout'),
    stderr: Object.assign(collect('stderr'), { isTTY: Boolean(answers) }),
  };
  return { status: runCli(args, streams, ROOT), output };
}

export function callCommand(args: string[], start: Start) {
  const { status, output } = within(start, () => startCommand(args, start.input));
  if (status instanceof Promise) {
    // It would go on outside its sandbox.
    console.error(`\`${args[0]}\` is asynchronous. Declare its \`run\` async.`);
    process.abort();
  }
  return { status, ...output };
}

let queue: Promise<unknown> = Promise.resolve();

/** The same for work that waits. One runs at a time, since the environment is the whole process's. */
export function inTurn<T>(start: Start, work: () => Promise<T>): Promise<T> {
  const result = queue.then(() => {
    const leave = enter(start);
    return work().finally(leave);
  });
  queue = Promise.allSettled([result]);
  return result;
}

export const awaitCommand = (args: string[], start: Start, answers?: string[]) =>
  inTurn(start, async () => {
    const { status, output } = startCommand(args, start.input, answers);
    return { status: await status, ...output };
  });

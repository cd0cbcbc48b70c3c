// The tools that most hosts have, under nearly the same names and with nearly the same arguments.

import { isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import type { EventOf, SessionEvent } from '../journal/events.ts';
import type { Runner, Task } from '../journal/records.ts';
import { tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { lenient, someText } from './content.ts';
import type { Carry } from './rows.ts';
import { remember, take } from './rows.ts';

const Arguments = lazySchema(() =>
  z.object({
    command: someText,
    workdir: someText,
    directory: someText,
    dir_path: someText,
    path: someText,
    filePath: someText,
    file_path: someText,
    patchText: someText,
    input: someText,
    description: someText,
    agent_name: someText,
    todos: lenient(z.array(z.object({ content: someText, description: someText, status: someText }))),
  }),
);

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
  /** What its relative paths start from. */
  cwd?: string;
  by?: Runner;
}

export function taskStatus(word: string | undefined): Task['status'] {
  if (word === 'completed' || word === 'done') return 'completed';
  return word === 'cancelled' ? 'deleted' : word === 'in_progress' ? word : 'pending';
}

const patchedPaths = (patch: string): string[] =>
  [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, path = '']) => path);

/** A patch is a call for each of its files. */
const nth = (id: string, i: number): string => (i ? `${id}#${i}` : id);

export function callEvents({ id, name: spelled, input, cwd, by }: ToolCall, at: number, carry: Carry): SessionEvent[] {
  const name = spelled.toLowerCase();
  const given = tryParse(Arguments, typeof input === 'string' ? { input } : input);
  if (!given) return [];
  const placed = (path: string): string => (cwd && !isAbsolute(path) ? join(cwd, path) : path);
  const follow = (tool: 'command' | 'edit', texts: string[], folder?: string): SessionEvent[] => {
    if (texts.length) remember(carry, id, `${tool} ${texts.length}`);
    return texts.map((text, i) => ({ type: 'call', at, id: nth(id, i), tool, text, cwd: folder, by }));
  };
  const path = given.file_path ?? given.filePath ?? given.path;
  const folder = given.workdir || given.directory || given.dir_path;
  if (/^(?:bash|powershell|run_shell_command|local_shell|execute)$/.test(name) && given.command)
    return follow('command', [given.command], folder ? placed(folder) : cwd);
  if (/^(?:edit|multiedit|write|create|write_file|replace)$/.test(name) && path) return follow('edit', [placed(path)]);
  if (/^apply_?patch$/.test(name))
    return follow('edit', patchedPaths(given.patchText ?? given.input ?? '').map(placed));
  if (by) return [];
  if (/^(?:task|agent|invoke_agent)$/.test(name)) {
    remember(carry, id, 'subagent 1');
    return [{ type: 'call', at, id, tool: 'other', text: `subagent: ${given.description ?? given.agent_name ?? ''}` }];
  }
  if (/^(?:read|read_file|view)$/.test(name) && path && /\.claude[\\/]specs[\\/].*\.md$/i.test(path))
    return [{ type: 'spec', at, ref: placed(path) }];
  if (!/^(?:todo_?write|write_todos)$/.test(name) || !given.todos) return [];
  const items = given.todos.map(({ content, description, status }, i) => ({
    id: String(i + 1),
    text: content ?? description ?? '',
    status: taskStatus(status),
  }));
  return [{ type: 'tasks', at, items }];
}

export interface ToolResult {
  id: string;
  /** The host's own verdict. A command that exits badly may still count as done. */
  isDone: boolean;
  exitCode?: number;
  /** A subagent's is its report, once it has finished. */
  output?: string;
  /** The id under which a command that still runs will report its end. */
  task?: string;
}

export const outcomeOf = (exitCode: number | undefined): EventOf<'result'>['outcome'] =>
  exitCode === undefined ? 'unknown' : exitCode ? 'failed' : 'ok';

/** Nothing for a call that we do not follow. A command with no exit code was refused, or still runs. */
export function resultEvents(
  { id, isDone, exitCode, output, task }: ToolResult,
  at: number,
  carry: Carry,
): SessionEvent[] {
  const [tool, calls] = take(carry, id)?.split(' ') ?? [];
  const result: Pick<EventOf<'result'>, 'outcome' | 'output' | 'task'> = tool === 'command'
    ? { outcome: outcomeOf(exitCode), output, task }
    : { outcome: isDone ? 'ok' : 'failed', output: isDone ? undefined : output?.split('\n', 1)[0] };
  const ended = Array.from(
    { length: Number(calls ?? 0) },
    (_, i): SessionEvent => ({ type: 'result', at, id: nth(id, i), ...result }),
  );
  return tool === 'subagent' && isDone && output?.trim() ? [{ type: 'report', at, id, text: output }, ...ended] : ended;
}

/** A command that the person ran themselves, with `!`. */
export function ownCommandEvents(
  run: { command: string; cwd?: string; exitCode?: number; output?: string },
  at: number,
): SessionEvent[] {
  const id = 'typed-command';
  return [
    { type: 'call', at, id, tool: 'command', text: run.command, cwd: run.cwd, by: 'person' },
    { type: 'result', at, id, outcome: outcomeOf(run.exitCode), output: run.output },
  ];
}

import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { TaskStatus } from '../../journal/records.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { shellWord } from '../../text/quoting.ts';
import { lenient, someText } from '../content.ts';
import type { Carry } from '../rows.ts';
import { remember, take } from '../rows.ts';
import { pathOf } from './paths.ts';

export const Argv = lazySchema(() => z.union([z.string(), z.array(z.string())]));

const Arguments = lazySchema(() =>
  z.object({
    cmd: lenient(Argv),
    command: lenient(Argv),
    workdir: someText,
    plan: lenient(z.array(z.object({ step: z.string(), status: z.catch(TaskStatus, 'pending') }))),
  }),
);
const WrappedOutput = lazySchema(() => z.object({ output: z.string(), metadata: z.object({ exit_code: z.number() }) }));

/** The command line as the model wrote it, without the shell that ran it. */
export function commandOf(argv: z.infer<typeof Argv> | undefined): string {
  if (!Array.isArray(argv)) return argv ?? '';
  return /^-(?:l?c|Command)$/.test(argv.at(-2) ?? '') ? (argv.at(-1) ?? '') : argv.map(shellWord).join(' ');
}

/** The string values of `key` in a piece of JavaScript, which is read and never run. */
const literalsOf = (script: string, key: string): string[] =>
  [...script.matchAll(new RegExp(`\\b${key}["']?\\s*:\\s*(["'\`])((?:\\\\.|(?!\\1)[^\\\\])*)\\1`, 'g'))].map(
    ([, , body = '']) => body.replace(/\\(.)/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped)),
  );

function planEvents(steps: { step: string; status: unknown }[], at: number): SessionEvent[] {
  const items = steps.map(({ step, status }, i) => ({
    id: String(i + 1),
    text: step,
    status: tryParse(TaskStatus, status) ?? 'pending',
  }));
  return items.length ? [{ type: 'tasks', at, items }] : [];
}

/** In code mode the plan exists only inside the model's script; commands and edits come as items of their own. */
function scriptEvents(id: string, script: string, at: number, carry: Carry): SessionEvent[] {
  const planned = script.split('tools.update_plan(').slice(1).at(-1) ?? '';
  const statuses = literalsOf(planned, 'status');
  const events = planEvents(
    literalsOf(planned, 'step').map((step, i) => ({ step, status: statuses[i] })),
    at,
  );
  const [command] = literalsOf(script, 'cmd');
  if (command || script.includes('apply_patch')) remember(carry, id, 'script');
  if (!command) return events;
  return [...events, { type: 'call', at, id, tool: 'other', text: command }];
}

export function callEvents(id: string, name: string, input: string, at: number, carry: Carry): SessionEvent[] {
  if (name === 'create_goal' || (name === 'exec' && input.includes('tools.create_goal(')))
    remember(carry, 'goal-by-model', 'yes');
  if (name === 'request_user_input') remember(carry, id, 'question');
  if (name === 'exec') return scriptEvents(id, input, at, carry);
  const given = tryParse(Arguments, parseJson(input));
  if (name === 'update_plan') return planEvents(given?.plan ?? [], at);
  const text = /^(?:exec_command|shell|shell_command)$/.test(name) ? commandOf(given?.cmd ?? given?.command) : '';
  if (name === 'apply_patch' || text.startsWith('apply_patch')) remember(carry, id, 'patch');
  else if (text) {
    remember(carry, id, 'command');
    return [{ type: 'call', at, id, tool: 'command', text, cwd: given?.workdir && pathOf(given.workdir) }];
  }
  return [];
}

export const failedPatch = (
  id: string,
  path: string | undefined,
  output: string | undefined,
  at: number,
): SessionEvent[] => [
  { type: 'call', at, id, tool: 'edit', text: path ?? 'a file' },
  { type: 'result', at, id, outcome: 'failed', output: output?.split('\n', 1)[0] },
];

export function outputEvents(id: string, raw: string, at: number, carry: Carry): SessionEvent[] {
  const expected = take(carry, id);
  if (!expected) return [];
  const wrapped = raw.startsWith('{') ? tryParse(WrappedOutput, parseJson(raw)) : undefined;
  const output = wrapped?.output ?? raw.replace(/^[\s\S]{0,300}?^Output:\n/m, '');
  if (expected === 'patch') {
    if (/rejected|aborted/.test(output)) return [];
    if (!output.includes('Success.')) return failedPatch(id, /lines in (.+?):?$/m.exec(output)?.[1], output, at);
    return [...output.matchAll(/^[AMD] (.+)$/gm)].map(([, path = '']) => ({ type: 'edit', at, path }));
  }
  const code =
    wrapped?.metadata.exit_code ?? /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(raw.slice(0, 300))?.[1];
  const refusal = expected === 'script' ? /apply_patch verification failed.*/.exec(raw)?.[0] : undefined;
  if (refusal)
    return [
      { type: 'result', at, id, outcome: 'unknown' },
      ...failedPatch(id, /lines in (.+?):?$/.exec(refusal)?.[1], refusal, at),
    ];
  if (expected === 'script' || code === undefined) return [{ type: 'result', at, id, outcome: 'unknown' }];
  return [{ type: 'result', at, id, outcome: Number(code) ? 'failed' : 'ok', output }];
}

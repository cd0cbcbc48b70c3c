import { readEvidence } from '../../checks/evidence.ts';
import type { SessionEvent } from '../../journal/events.ts';
import { parseJson } from '../../system/json.ts';
import type { Carry } from '../rows.ts';
import { remember, take } from '../rows.ts';

// What Claude Code itself writes into the conversation: background tasks' ends, the person's `!` commands, hooks, modes.

export const inTag = (text: string, tag: string): string | undefined =>
  new RegExp(`<${tag}>([\\s\\S]*?)</${tag}>`).exec(text)?.[1]?.trim();

/** A background task's end, from its notification or from the tool that fetches its output. */
export function taskEvents(text: string, at: number, known?: string): SessionEvent[] {
  const id = inTag(text, 'tool-use-id') ?? inTag(text, 'task-id') ?? inTag(text, 'task_id') ?? known;
  const status = inTag(text, 'status');
  if (!id || !status || status === 'running') return [];
  const code = inTag(text, 'exit_code') ?? /exit code (-?\d+)/.exec(inTag(text, 'summary') ?? '')?.[1];
  const output =
    inTag(text, 'output') ?? (`${inTag(text, 'stdout') ?? ''}\n${inTag(text, 'stderr') ?? ''}`.trim() || undefined);
  // A long one is cut down to the end of the agent's raw log.
  const isReport = inTag(text, 'task_type')?.includes('agent') && !output?.startsWith('[Truncated.');
  const report = inTag(text, 'result') ?? (isReport ? output : undefined);
  if (report)
    return [
      { type: 'report', at, id, text: report },
      { type: 'result', at, id, outcome: 'ok' },
    ];
  const isKilled = status === 'killed' || status === 'stopped' || code === undefined;
  return [{ type: 'result', at, id, outcome: isKilled ? 'unknown' : Number(code) ? 'failed' : 'ok', output }];
}

/** What agents of a team wrote to this one. They also send signals, as JSON. */
export const teammateEvents = (text: string, at: number): SessionEvent[] =>
  [...text.matchAll(/<teammate-message\b.*>\n([\s\S]*?)<\/teammate-message>/g)].flatMap(([, body = '']) =>
    parseJson(body) ? [] : [{ type: 'report', at, id: 'teammate', text: body.trim() }],
  );

/** The log has no exit code for a command that the person ran with `!`, so its output has to tell. */
export function shellEvents(text: string, at: number, cwd: string | undefined): SessionEvent[] {
  const id = 'typed-command';
  const command = text.startsWith('<bash-input>') ? inTag(text, 'bash-input') : undefined;
  const events: SessionEvent[] = command
    ? [{ type: 'call', at, id, tool: 'command', text: command, cwd, by: 'person' }]
    : [];
  if (!/<bash-std(?:out|err)>/.test(text)) return events;
  const output = `${inTag(text, 'bash-stdout') ?? ''}\n${inTag(text, 'bash-stderr') ?? ''}`;
  return [...events, { type: 'result', at, id, outcome: 'unknown', output }];
}

/** A project's own Stop hooks often run its checks. One that only blocks with a request has not failed. */
export function stopHookEvents(errors: string[], at: number, carry: Carry): SessionEvent[] {
  const output = errors.map((error) => error.replace(/^Failed with non-blocking status code: /, '')).join('\n');
  const { verdict } = output ? readEvidence(output) : { verdict: undefined };
  const hasFailed = verdict === 'failed' || (!verdict && /\b(?:failed|errors?)\b/i.test(output));
  if (!take(carry, 'stop-hook') && !hasFailed) return [];
  if (hasFailed) remember(carry, 'stop-hook', 'failed');
  const id = 'stop-hook';
  return [
    { type: 'call', at, id, tool: 'command', text: 'Stop', by: 'hook' },
    { type: 'result', at, id, outcome: hasFailed ? 'failed' : 'ok', output },
  ];
}

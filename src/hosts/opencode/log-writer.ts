import { appendFileSync, mkdirSync } from 'node:fs';
import * as z from 'zod/mini';
import { withoutFileContents, withoutPatchBody } from '../../checks/file-contents.ts';
import { redact, withoutPrivate } from '../../redact/redact.ts';
import { iso } from '../../text/time.ts';
import { flag, lenient, someText } from '../content.ts';
import { type Header, logOf, logsFolder, type Row } from './log-format.ts';

const maybeNumber = lenient(z.number());
const Times = lenient(z.object({ start: maybeNumber, end: maybeNumber }));

export const Message = z.object({
  id: z.string(),
  sessionID: z.string(),
  role: z.string(),
  summary: flag,
  finish: someText,
  time: z.object({ created: z.number(), completed: maybeNumber }),
  tokens: lenient(z.object({ total: z.number() })),
  error: lenient(z.object({ name: z.string(), data: lenient(z.object({ message: someText })) })),
});
type Message = z.infer<typeof Message>;

export const Part = z.object({
  id: z.string(),
  sessionID: z.string(),
  messageID: z.string(),
  type: z.string(),
  text: someText,
  synthetic: flag,
  /** A plugin's notice to the person, which no model sees. */
  ignored: flag,
  time: Times,
  tool: someText,
  state: lenient(
    z.object({
      status: z.string(),
      input: z.record(z.string(), z.unknown()),
      output: someText,
      error: someText,
      metadata: lenient(z.object({ exit: maybeNumber })),
      time: Times,
    }),
  ),
});
type Part = z.infer<typeof Part>;

const KEPT_ARGUMENTS = ['command', 'workdir', 'filePath', 'patchText', 'todos'];

/** `opencode run` puts an argument that has spaces in quotes. */
const unquoted = (text: string): string =>
  /^"(?:[^"]|(?<=\\)")*"$/.test(text) ? text.slice(1, -1).replaceAll('\\"', '"') : text;

/** Appends each of a session's parts to its log, once it has settled. OpenCode reports one at every change. */
export class LogWriter {
  private readonly messages = new Map<string, Message>();
  private readonly written = new Set<string>();
  /** The person's messages that hold a command's body, with what was typed for each. */
  private readonly commands = new Map<string, string>();

  constructor(private readonly id: string) {}

  begin(cwd: string, headless: boolean): void {
    mkdirSync(logsFolder(), { recursive: true, mode: 0o700 });
    this.append({ opencode: 1, id: this.id, cwd, headless });
  }

  noteMessage(message: Message): void {
    this.messages.set(message.id, message);
  }

  noteCommand(messageId: string, typed: string): void {
    this.commands.set(messageId, typed);
  }

  /** What follows a message's parts. */
  closeMessage({ id, sessionID, summary, finish, time, tokens, error }: Message): void {
    const at = time.completed;
    if (!at || summary || sessionID !== this.id) return;
    if (tokens?.total) this.write(id, at, { kind: 'usage', tokens: tokens.total });
    if (error?.name === 'MessageAbortedError') this.write(id, at, { kind: 'interrupt' });
    else if (error) this.write(id, at, { kind: 'error', text: error.data?.message ?? error.name });
    else if (finish === 'stop') this.write(id, at, { kind: 'done' });
  }

  notePart(part: Part): void {
    const message = this.messages.get(part.messageID);
    const { id, text, time } = part;
    if (!message) return;
    if (part.type === 'tool') this.noteTool(part, message.time.created);
    if (part.type !== 'text' || !text || part.synthetic || part.ignored || part.sessionID !== this.id) return;
    const command = this.commands.get(message.id);
    if (command) this.write(message.id, message.time.created, { kind: 'prompt', text: withoutPrivate(command) });
    else if (message.role === 'user')
      this.write(id, message.time.created, { kind: 'prompt', text: withoutPrivate(unquoted(text)) });
    else if (time?.end) this.write(id, time.end, { kind: message.summary ? 'summary' : 'reply', text });
  }

  private noteTool({ id, sessionID, tool: name, state }: Part, created: number): void {
    if (!state || state.status === 'pending') return;
    const { status, time, metadata } = state;
    const input = Object.fromEntries(Object.entries(state.input).filter(([key]) => KEPT_ARGUMENTS.includes(key)));
    if (typeof input.command === 'string') input.command = withoutFileContents(input.command);
    if (typeof input.patchText === 'string') input.patchText = withoutPatchBody(input.patchText);
    this.write(id, time?.start ?? created, { kind: 'call', id, name, input, subagent: sessionID !== this.id });
    if (status === 'running') return;
    const text = state.error ?? (name === 'bash' ? state.output : undefined);
    const isDone = status === 'completed';
    this.write(id, time?.end ?? created, { kind: 'result', id, isDone, exitCode: metadata?.exit, text });
  }

  private write(id: string, at: number, row: Row): void {
    const key = `${row.kind} ${id}`;
    if (!this.written.has(key)) this.append({ ...row, timestamp: iso(at) });
    this.written.add(key);
  }

  private append(row: Header | Row): void {
    const line = JSON.stringify(row, (key, value: unknown) =>
      typeof value === 'string' && key !== 'id' && key !== 'cwd' ? redact(value) : value,
    );
    appendFileSync(logOf(this.id), `${line}\n`, { mode: 0o600 });
  }
}

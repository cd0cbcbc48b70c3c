import { appendFileSync, mkdirSync } from 'node:fs';
import * as z from 'zod/mini';
import { withoutFileContents, withoutPatchBody } from '../../checks/file-contents.ts';
import { redact, withoutPrivate } from '../../redact/redact.ts';
import { tryParse } from '../../system/json.ts';
import { iso } from '../../text/time.ts';
import { type Flavour, type Header, logOf, logsFolder, type Row } from './log-format.ts';
import type { Message, Part } from './messages.ts';

const KEPT_ARGUMENTS = ['command', 'workdir', 'filePath', 'patchText', 'todos', 'description'];
const OWN_COMMAND = 'The following tool was executed by the user';
const REFUSED =
  /^(?:Error: )?The user rejected permission to use this specific tool call with the following feedback: ([\s\S]+)/;
/** Other tools' errors are written by whoever made them. */
const BUILT_IN = /^(?:bash|edit|write|apply_patch|read|webfetch|task)$/;

const Questions = z.array(z.object({ question: z.string() }));

/** `opencode run` puts an argument that has spaces in quotes. */
const unquoted = (text: string): string =>
  /^"(?:[^"]|(?<=\\)")*"$/.test(text) ? text.slice(1, -1).replaceAll('\\"', '"') : text;

/** Appends each of a session's parts to its log, once it has settled. OpenCode reports one at every change. */
export class LogWriter {
  private readonly messages = new Map<string, Message>();
  private readonly written = new Set<string>();
  private readonly ownCommands = new Set<string>();
  /** The person's messages that hold a command's body, with what was typed for each. */
  private readonly commands = new Map<string, string>();

  constructor(
    private readonly host: Flavour,
    private readonly id: string,
  ) {}

  begin(cwd: string, headless: boolean): void {
    mkdirSync(logsFolder(this.host), { recursive: true, mode: 0o700 });
    this.append({ opencode: 1, host: this.host, id: this.id, cwd, headless });
  }

  noteMessage(message: Message): void {
    this.messages.set(message.id, message);
  }

  /** Takes back this message of the person's, and all that follow it. */
  rewind(messageId: string): void {
    if (this.messages.get(messageId)?.role === 'assistant') return;
    this.write(messageId, Date.now(), { kind: 'rewind', id: messageId });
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
    if (part.type === 'tool') this.noteTool(part, message);
    if (part.synthetic && text === OWN_COMMAND) this.ownCommands.add(message.id);
    if (part.type !== 'text' || !text || part.synthetic || part.ignored || part.sessionID !== this.id) return;
    const command = this.commands.get(message.id);
    if (command)
      this.write(message.id, message.time.created, { kind: 'prompt', id: message.id, text: withoutPrivate(command) });
    else if (message.role === 'user')
      this.write(id, message.time.created, { kind: 'prompt', id: message.id, text: withoutPrivate(unquoted(text)) });
    else if (time?.end) this.write(id, time.end, { kind: message.summary ? 'summary' : 'reply', text });
  }

  private noteTool({ id, sessionID, tool: name, state }: Part, { parentID = '', time: { created } }: Message): void {
    if (!state || state.status === 'pending') return;
    const { status, time, metadata } = state;
    const input = Object.fromEntries(Object.entries(state.input).filter(([key]) => KEPT_ARGUMENTS.includes(key)));
    if (typeof input.command === 'string') input.command = withoutFileContents(input.command);
    if (typeof input.patchText === 'string') input.patchText = withoutPatchBody(input.patchText);
    this.write(id, time?.start ?? created, {
      kind: 'call',
      id,
      name,
      input,
      subagent: sessionID !== this.id,
      isOwn: this.ownCommands.has(parentID),
    });
    if (status === 'running') return;
    const at = time?.end ?? created;
    const questions = name === 'question' ? (tryParse(Questions, state.input.questions) ?? []) : [];
    for (const [i, { question: about }] of questions.entries())
      this.write(`${id} ${i}`, at, {
        kind: 'answer',
        about,
        text: withoutPrivate(metadata?.answers?.[i]?.join(', ') ?? ''),
      });
    const reason = BUILT_IN.test(name ?? '') ? REFUSED.exec(state.error ?? '')?.[1] : undefined;
    if (reason) this.write(id, at, { kind: 'refusal', id, text: withoutPrivate(reason) });
    const report =
      name === 'task' && !metadata?.background
        ? /<task_result>([\s\S]*)<\/task_result>/.exec(state.output ?? '')?.[1]
        : undefined;
    const text = reason ? undefined : (state.error ?? (name === 'bash' ? state.output : report?.trim()));
    const isDone = status === 'completed';
    this.write(id, at, { kind: 'result', id, isDone, exitCode: metadata?.exit, text });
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
    appendFileSync(logOf(this.host, this.id), `${line}\n`, { mode: 0o600 });
  }
}

import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Sandbox } from './sandbox.ts';

export interface LogOptions {
  id?: string;
  /** The folder that the session begins in. */
  cwd?: string;
  /** When its first row is written. By default rows carry the real time. */
  at?: number;
}

/** Writes a log as Claude Code 2.1 does, and makes the edits that it tells of. */
export class ClaudeLog {
  readonly id: string;
  readonly cwd: string;
  path: string;
  /** The row that the next one follows. Setting it back is a rewind. */
  parent: string | null = null;
  tokens = 20_000;
  private clock: number;
  private readonly isLive: boolean;
  private rows = 0;

  constructor(
    readonly box: Sandbox,
    { id = randomUUID(), cwd = '.', at }: LogOptions = {},
  ) {
    this.id = id;
    this.cwd = box.path(cwd);
    this.clock = at ?? 0;
    this.isLive = at === undefined;
    this.path = join(box.config, 'projects', this.cwd.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`);
    mkdirSync(dirname(this.path), { recursive: true });
  }

  row(fields: object): this {
    const uuid = `${this.id.slice(0, 24)}${String(++this.rows).padStart(12, '0')}`;
    this.clock = Math.max(this.clock + 1, this.isLive ? Date.now() : 0);
    const timestamp = new Date(this.clock).toISOString();
    const tail = { uuid, timestamp, cwd: this.cwd, sessionId: this.id, version: '2.1.358' };
    const row = { parentUuid: this.parent, isSidechain: false, ...fields, ...tail };
    appendFileSync(this.path, `${JSON.stringify(row)}\n`);
    this.parent = uuid;
    return this;
  }

  prompt(content: unknown, fields: object = {}): this {
    return this.row({ type: 'user', message: { role: 'user', content }, ...fields });
  }

  private say(block: object, stopReason: string): this {
    const message = { role: 'assistant', model: 'claude-sonnet-4-5', content: [block], stop_reason: stopReason };
    return this.row({ type: 'assistant', message: { ...message, usage: { input_tokens: this.tokens } } });
  }

  /** What the agent says between tool calls. */
  remark(text: string): this {
    return this.say({ type: 'text', text }, 'tool_use');
  }

  reply(text: string): this {
    return this.say({ type: 'text', text }, 'end_turn');
  }

  /** A tool call with no result yet. Returns its id. */
  call(name: string, input: object): string {
    const id = `toolu_${this.id.slice(0, 8)}${this.rows}`;
    this.say({ type: 'tool_use', id, name, input }, 'tool_use');
    return id;
  }

  tool(name: string, input: object, content: string, toolUseResult?: unknown, isError?: true): this {
    const result = { tool_use_id: this.call(name, input), type: 'tool_result', content, is_error: isError };
    return this.prompt([result], { toolUseResult });
  }

  edit(file: string, content = `// changed in row ${this.rows}\n`): this {
    const path = join(this.cwd, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return this.tool('Edit', { file_path: path }, `The file ${path} has been updated.`, { filePath: path });
  }

  read(file: string, content = ''): this {
    return this.tool('Read', { file_path: join(this.cwd, file) }, content, { type: 'text', file: { content } });
  }

  passes(command: string, stdout = ''): this {
    return this.tool('Bash', { command }, stdout, { stdout, stderr: '', interrupted: false });
  }

  fails(command: string, output: string): this {
    return this.tool('Bash', { command }, `Exit code 1\n${output}`, `Error: ${output}`, true);
  }

  refused(command: string, reason: string): this {
    const text = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${reason}`;
    return this.tool('Bash', { command }, text, `Error: ${text}`, true);
  }

  /** The rows of a compaction, with these lines as the summary's checkpoint block. */
  summary(...block: string[]): this {
    const checkpoint = block.length ? `\n<continuity>\n${block.join('\n')}\n</continuity>` : '';
    this.row({ type: 'system', subtype: 'compact_boundary' });
    return this.prompt(`This session is being continued from a previous conversation.${checkpoint}`, {
      isCompactSummary: true,
    });
  }
}

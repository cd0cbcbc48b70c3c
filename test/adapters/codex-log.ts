import { randomUUID } from 'node:crypto';
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { toJsonl } from '../../src/hosts/jsonl.ts';
import { answerOf } from '../support/agent.ts';
import type { Sandbox } from '../support/sandbox.ts';

/** A place in a thread's history, as Codex names it. */
export interface Base {
  thread_id: string;
  end_byte_offset: number;
}

let files = 0;

/** A Codex thread's log, written as the client writes it. */
export class CodexLog {
  readonly id = randomUUID();
  path = '';
  private rollout: string = this.id;

  constructor(
    readonly box: Sandbox,
    meta: object = {},
  ) {
    this.begin(this.id, meta);
  }

  private begin(name: string, meta: object): void {
    const time = new Date(Date.UTC(2026, 0, 5) + 1000 * files++).toISOString().slice(0, 19).replaceAll(':', '-');
    this.path = this.box.write(join(this.box.home, `.codex/sessions/2026/01/05/rollout-${time}-${name}.jsonl`), '');
    this.row('session_meta', { id: this.id, cwd: this.box.project, source: 'cli', ...meta });
  }

  row(type: string, payload: object): this {
    appendFileSync(this.path, toJsonl([{ type, payload }]));
    return this;
  }

  event(type: string, fields: object = {}): this {
    return this.row('event_msg', { type, ...fields });
  }

  item(type: string, fields: object): this {
    return this.event('item_completed', { item: { type, id: randomUUID(), ...fields } });
  }

  ask(text: string | string[], mode = 'default'): this {
    this.event('task_started', { collaboration_mode_kind: mode });
    return this.item('UserMessage', { content: [text].flat().map((block) => ({ type: 'text', text: block })) });
  }

  reply(text = 'Done.'): this {
    return this.item('AgentMessage', { content: [{ text }] }).event('task_complete', { last_agent_message: text });
  }

  edit(path: string): this {
    return this.item('FileChange', { status: 'completed', changes: { [this.box.write(path, 'new\n')]: {} } });
  }

  get here(): Base {
    return { thread_id: this.rollout, end_byte_offset: statSync(this.path).size };
  }

  revert(base?: Base): this {
    this.rollout = randomUUID();
    this.begin(`${this.id}_${this.rollout}`, { history_base: base });
    return this;
  }

  stop(): this {
    const input = JSON.stringify({ session_id: this.id, transcript_path: this.path, cwd: this.box.project });
    const { notice } = answerOf(this.box.hook('stop', { input }, ['codex']));
    if (notice) throw new Error(`Stop said: ${notice}`);
    return this;
  }

  /** From the log alone. */
  brief(): string {
    return this.box.sc('brief', '--transcript', this.path);
  }

  /** From the store, brought up to date. */
  resume(): string {
    return this.box.sc('resume', '--session', this.id);
  }
}

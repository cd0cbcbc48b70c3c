import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { z } from 'zod';
import { ClaudeLog, type LogOptions } from './claude-log.ts';
import type { HookName } from './in-process.ts';
import { type Ran, type RunOptions, type Sandbox, succeeded } from './sandbox.ts';
import { GIT } from './system.ts';

const Output = z.object({
  systemMessage: z.string().optional(),
  hookSpecificOutput: z.object({ additionalContext: z.string() }).optional(),
});

/** What a hook gave the model and the person. */
export interface Answer {
  briefing: string;
  notice: string;
}

export function answerOf(ran: Ran): Answer {
  const stdout = succeeded(ran);
  const output = Output.parse(stdout.startsWith('{') ? JSON.parse(stdout) : {});
  const plainText = stdout.startsWith('{') ? '' : stdout;
  return { briefing: output.hookSpecificOutput?.additionalContext ?? plainText, notice: output.systemMessage ?? '' };
}

interface AgentOptions extends LogOptions {
  headless?: boolean;
  /** The client process. By default a new one. */
  client?: ChildProcess;
}

/** A Claude Code session: its log, a process that stands for the client, and its hooks. */
export class Agent extends ClaudeLog {
  readonly client: ChildProcess;
  readonly env: Record<string, string>;

  constructor(box: Sandbox, { headless, client, ...options }: AgentOptions = {}) {
    super(box, options);
    // Git starts far sooner than Node. This command ends when its stdin closes, so it cannot outlive the run.
    this.client = client ?? spawn(GIT, ['stripspace'], { env: box.env, stdio: ['pipe', 'ignore', 'ignore'] });
    this.client.unref();
    this.env = {
      CLAUDE_PROJECT_DIR: this.cwd,
      CLAUDE_PID: String(this.client.pid),
      CLAUDE_CODE_SESSION_ID: this.id,
      CLAUDE_CODE_SESSION_ATTENDED: headless ? '0' : '1',
    };
  }

  /** How the host would call a hook of this session. */
  hookCall(fields: object = {}): RunOptions {
    const input = JSON.stringify({ session_id: this.id, transcript_path: this.path, cwd: this.cwd, ...fields });
    return { input, cwd: this.cwd, env: this.env };
  }

  hook(name: HookName, fields: object = {}): Answer {
    return answerOf(this.box.hook(name, this.hookCall(fields)));
  }

  start(source = 'startup'): Answer {
    return this.hook('session-start', { source });
  }

  stop(): this {
    const { notice } = this.hook('stop');
    if (notice) throw new Error(`Stop said: ${notice}`);
    return this;
  }

  /** Compacts, and returns the briefing. The host logs the summary only after SessionStart has run. */
  compact(...block: string[]): string {
    this.hook('pre-compact');
    const { briefing } = this.start('compact');
    this.summary(...block);
    return briefing;
  }

  exit(reason = 'prompt_input_exit'): this {
    this.hook('session-end', { reason });
    return this;
  }

  /** Runs `/clear`, and returns the session that follows in the same client, not yet started. */
  clear(): Agent {
    this.exit('clear');
    return new Agent(this.box, { cwd: this.cwd, client: this.client });
  }

  async crash(): Promise<void> {
    this.client.ref();
    this.client.kill('SIGKILL');
    await once(this.client, 'exit');
  }

  /** The command, run by the model. */
  sc(...args: string[]): string {
    return succeeded(this.box.attempt(args, { cwd: this.cwd, env: this.env }));
  }

  async scAwaited(...args: string[]): Promise<string> {
    return succeeded(await this.box.awaited(args, { cwd: this.cwd, env: this.env }));
  }
}

/** A session that has started, and has been briefed. */
export function begin(box: Sandbox, options?: AgentOptions): Agent {
  const agent = new Agent(box, options);
  agent.start();
  return agent;
}

/** The briefing that a new session gets now. That session then closes, having done nothing. */
export function nextBriefing(box: Sandbox, options?: AgentOptions): string {
  const agent = new Agent(box, options);
  const { briefing } = agent.start();
  agent.exit();
  return briefing;
}

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { Agent, type Answer, answerOf } from '../test/support/agent.ts';
import { ROOT, Sandbox } from '../test/support/sandbox.ts';
import { generateTurns } from './dialogue.ts';

const Hook = z.object({ command: z.string(), args: z.array(z.string()).optional(), async: z.boolean().optional() });
const Settings = z.object({ hooks: z.record(z.string(), z.array(z.object({ hooks: z.array(Hook) }))) });
const TURNS = generateTurns(600);
const SOURCE = 'export const total = (items: Item[]) => items.reduce((sum, item) => sum + item.price, 0); // "x"\n';

/** A session whose hooks run as the host runs them: the plugin's if the sandbox has one, else the installed ones. */
export class InstalledAgent extends Agent {
  lastReply = '';
  private turns = 0;
  private readonly plugin = this.box.env.CLAUDE_PLUGIN_ROOT ?? '';
  private readonly commands = Settings.parse(
    JSON.parse(
      this.box.read(this.plugin ? join(this.plugin, 'hooks/hooks.json') : join(this.box.config, 'settings.json')),
    ),
  ).hooks;

  isAwaited(event: string): boolean {
    return this.hooksOf(event).some((hook) => !hook.async);
  }

  hooksOf(event: string): z.infer<typeof Hook>[] {
    return this.commands[event]?.flatMap(({ hooks }) => hooks) ?? [];
  }

  /** `part` is 2 for the second of a start's two hooks. */
  fire(event: string, fields: object = {}, part = 1): Answer {
    const { command = '', args } = this.hooksOf(event)[part - 1] ?? {};
    const words = args?.map((word) => word.replace(/\$\{CLAUDE_PLUGIN_ROOT}/, this.plugin));
    const call = this.hookCall(fields);
    const answer = answerOf(
      words ? this.box.run(command, words, call) : this.box.run('/bin/sh', ['-c', command], call),
    );
    if (/failed|could not/.test(answer.notice)) throw new Error(answer.notice);
    const notices = join(this.box.config, 'session-continuity/notices', this.id);
    if (this.box.has(notices) && this.box.read(notices).includes('"problem"')) throw new Error(`${event} failed.`);
    return answer;
  }

  /** Turns of eight tool calls, whose output is about `lines` lines each. */
  work(count: number, lines = 40): this {
    for (let i = 0; i < count; i++) {
      const n = this.turns++;
      const { prompt = '', reply = '' } = TURNS[n % TURNS.length] ?? {};
      const output = SOURCE.repeat(lines);
      this.prompt(prompt);
      for (let file = 0; file < 4; file++) this.read(`src/lib${file}.ts`, output);
      this.passes(`grep -rn total src/part${n}`, output).edit(`src/part${n % 20}.ts`);
      this.fails(`npx vitest run test/part${n % 20}.test.ts`, `FAIL part${n}\nAssertionError: expected 1 to be 2`);
      this.passes(`npx vitest run test/part${(n + 17) % 20}.test.ts`, output).reply(reply);
      this.row({ type: 'system', subtype: 'stop_hook_summary' });
      this.lastReply = reply;
    }
    return this;
  }

  /** Works until the log has this size, nearly all of it tool output. */
  workUpTo(megabytes: number, lines = 200): this {
    do this.work(1, lines);
    while (statSync(this.path).size < megabytes * 1e6);
    return this;
  }
}

export function installedBox(): Sandbox {
  const box = new Sandbox();
  box.sc('install');
  return box;
}

export function pluginBox(): Sandbox {
  const box = new Sandbox();
  box.env.CLAUDE_PLUGIN_ROOT = ROOT;
  return box;
}

/** A session of `turns` turns in a project of its own, with everything saved so far. */
export function savedSession(turns: number, box = installedBox()): InstalledAgent {
  const agent = new InstalledAgent(box);
  agent.fire('SessionStart', { source: 'startup' });
  agent.work(turns).fire('Stop');
  return agent;
}

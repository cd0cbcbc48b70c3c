import { join } from 'node:path';
import fastGlob from 'fast-glob';
import * as z from 'zod';
import { answerClaude } from './claude-api.ts';
import { type Exchange, type Reply, ScriptedModel, type Step } from './model.ts';
import { startProcess } from './process.ts';
import { readFile, type Sandbox, writeFile } from './sandbox.ts';
import { serve } from './server.ts';

const API_KEY = 'made-up-key-for-offline-tests';
// The mock cannot play the classifier of the `auto` mode.
export const ASKING_MODE = ['--permission-mode', 'default'];
const STREAMING = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];

const Result = z.object({
  type: z.literal('result'),
  session_id: z.string(),
  is_error: z.boolean(),
  result: z.string().default(''),
  permission_denials: z.array(z.object({ tool_input: z.unknown() })).default([]),
});
const resultsIn = (lines: unknown[]) => lines.flatMap((line) => Result.safeParse(line).data ?? []);

export const bash = (command: string): Reply => ({ tool: 'Bash', input: { command } });

/** A headless session that stays open for several prompts. With nobody to ask, a permission prompt is a denial. */
function openSession(box: Sandbox, model: ScriptedModel, args: string[]) {
  const client = startProcess(box, 'claude', [...STREAMING, ...ASKING_MODE, ...args]);
  const results = () => resultsIn(client.lines());
  const send = (prompt: string): void => client.send({ type: 'user', message: { role: 'user', content: prompt } });
  return {
    end: client.end,
    kill: client.kill,
    /** Sends a prompt, and does not wait for its turn to end. */
    send,
    id: (): string => results().at(-1)?.session_id ?? '',
    denials: (): unknown[] => results().flatMap((result) => result.permission_denials),
    /** Sends a prompt or a slash command, and plays `steps` until the turn ends. */
    ask: (prompt: string, ...steps: Step[]): Promise<Exchange> =>
      model.during(steps, async () => {
        const seen = results().length;
        send(prompt);
        const { is_error: isError, result } = await client.waitFor((lines) => resultsIn(lines)[seen]);
        if (isError) throw new Error(`The turn failed: ${result}`);
      }),
  };
}

/** Points every `claude` that starts in the sandbox at a scripted model, with the first-run dialogs answered. */
export async function setUpClaude(box: Sandbox) {
  const model = new ScriptedModel();
  Object.assign(box.env, {
    ANTHROPIC_API_KEY: API_KEY,
    ANTHROPIC_BASE_URL: await serve((call) => answerClaude(model, call)),
    CLAUDE_CODE_TMPDIR: box.env.TMPDIR,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
  });
  writeFile(join(box.home, '.claude/.claude.json'), {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
    projects: { [box.cwd]: { hasTrustDialogAccepted: true } },
  });
  const logs = (): string[] => fastGlob.sync('.claude/projects/*/*.jsonl', { cwd: box.home, absolute: true });
  return {
    model,
    logs,
    /** The logs lag behind the conversation, so wait for this before a kill. */
    hasLogged: (text: string): boolean => logs().some((log) => readFile(log).includes(text)),
    open: (...args: string[]) => openSession(box, model, args),
    /** A whole session of one prompt. */
    async once(prompt: string, steps: Step[] = [], args: string[] = []): Promise<Exchange> {
      const session = openSession(box, model, args);
      const exchange = await session.ask(prompt, ...steps);
      await session.end();
      return exchange;
    },
  };
}

export type Claude = Awaited<ReturnType<typeof setUpClaude>>;

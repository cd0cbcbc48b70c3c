import { join } from 'node:path';
import * as z from 'zod';
import { answerCodex } from './rig/codex-api.ts';
import type { Step } from './rig/model.ts';
import { startProcess } from './rig/process.ts';
import { readFile, writeFile } from './rig/sandbox.ts';
import { serve } from './rig/server.ts';
import type { codexShop } from './shop.ts';

type Shop = Awaited<ReturnType<typeof codexShop>>;

const Line = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  method: z.string().optional(),
  params: z.object({ threadId: z.string().optional() }).optional(),
  result: z.unknown().optional(),
  error: z.unknown().optional(),
});
const Identified = z.object({ id: z.string() });
const Scripted = z.object({ item: z.object({ call_id: z.string(), input: z.string() }) });

/** Some tools cannot be called from a script, so a step that names `direct.<tool>` becomes a plain function call. */
export async function allowDirectCalls({ box, codex }: Shop): Promise<void> {
  const url = await serve((call) => {
    const answer = answerCodex(codex.model, call);
    if (!answer || !('events' in answer)) return answer;
    const events = answer.events.map((event) => {
      const item = Scripted.safeParse(event).data?.item;
      const [, namespace, name, input] = /tools\.direct\.(?:(\w+)\.)?(\w+)\((.*)\)\);$/s.exec(item?.input ?? '') ?? [];
      const direct = { type: 'function_call', call_id: item?.call_id, namespace, name, arguments: input };
      return name ? { ...event, item: direct } : event;
    });
    return { events };
  });
  const config = join(box.home, '.codex/config.toml');
  writeFile(config, readFile(config).replace(/base_url = ".*"/, `base_url = "${url}/v1"`));
}

/** A thread on Codex's app server, which is what its terminal UI and its app talk to. */
export async function openThread({ box, codex }: Shop) {
  const server = startProcess(box, 'codex', ['app-server']);
  const waitFor = (isIt: (line: z.infer<typeof Line>) => boolean, from = 0) =>
    server.waitFor((lines) =>
      lines
        .slice(from)
        .map((line) => Line.parse(line))
        .find(isIt),
    );
  let lastId = 0;
  async function request(method: string, params: object): Promise<unknown> {
    const id = ++lastId;
    server.send({ id, method, params });
    const { result, error } = await waitFor((line) => line.id === id && !line.method);
    if (error) throw new Error(`${method}: ${JSON.stringify(error)}`);
    return result;
  }
  await request('initialize', { clientInfo: { name: 'tests', version: '1' }, capabilities: { experimentalApi: true } });
  server.send({ method: 'initialized' });
  const started = await request('thread/start', { cwd: box.cwd });
  const { thread, model } = z.object({ thread: Identified, model: z.string() }).parse(started);
  const threadId = thread.id;
  return {
    id: threadId,
    end: server.end,
    request: (method: string, params: object = {}) => request(method, { threadId, ...params }),
    /** Runs a turn, and gives its id. `answers` are for the questions that the model asks in it. */
    async ask(text: string, steps: Step[] = [], { mode = 'default', answers = {} } = {}): Promise<string> {
      const from = server.lines().length;
      let turnId = '';
      await codex.model.during(steps, async () => {
        const collaborationMode = { mode, settings: { model } };
        const turn = await request('turn/start', { threadId, input: [{ type: 'text', text }], collaborationMode });
        turnId = z.object({ turn: Identified }).parse(turn).turn.id;
        if (Object.keys(answers).length) {
          const { id } = await waitFor(({ method }) => method === 'item/tool/requestUserInput', from);
          server.send({ id, result: { answers } });
        }
        await waitFor(({ method, params }) => method === 'turn/completed' && params?.threadId === threadId, from);
      });
      return turnId;
    },
  };
}

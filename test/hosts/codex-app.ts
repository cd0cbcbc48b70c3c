import * as z from 'zod';
import type { Step } from './rig/model.ts';
import { startProcess } from './rig/process.ts';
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

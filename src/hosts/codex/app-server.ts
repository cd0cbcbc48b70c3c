import * as z from 'zod/mini';
import { Failure } from '../../errors.ts';
import { SessionId } from '../../journal/records.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { startClient } from '../client.ts';
import type { Thread } from '../host.ts';

const Response = lazySchema(() =>
  z.object({
    id: z.number(),
    method: z.optional(z.never()),
    result: z.optional(z.unknown()),
    error: z.optional(z.object({ message: z.string() })),
  }),
);
const Started = lazySchema(() => z.object({ thread: z.object({ id: SessionId }) }));

type Request = (method: string, params: object) => Promise<unknown>;

/** Starts Codex's app server for the time of `use`. */
export async function withAppServer<T>(cwd: string, use: (request: Request) => Promise<T>): Promise<T> {
  const { createInterface } = process.getBuiltinModule('node:readline');
  const { child, finished } = startClient('codex', ['app-server'], cwd);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message: object): void => void child.stdin.write(`${JSON.stringify(message)}\n`);
  let lastId = 0;
  async function request(method: string, params: object): Promise<unknown> {
    send({ id: ++lastId, method, params });
    for (;;) {
      const line = await Promise.race([lines.next(), finished]);
      if (!line || line.done)
        throw await finished.then(() => new Failure(`Codex exited before it answered ${method}.`));
      const response = tryParse(Response, parseJson(line.value));
      if (response?.id !== lastId) continue;
      if (response.error) throw new Failure(`Codex refused ${method}: ${response.error.message}`);
      return response.result;
    }
  }
  try {
    await request('initialize', { clientInfo: { name: 'session-continuity', version: '1' } });
    send({ method: 'initialized' });
    return await use(request);
  } finally {
    // A thread has one writer, so it can be resumed only once the server has gone.
    child.stdin.end();
    await Promise.allSettled([finished]);
  }
}

/** Creates a thread that holds the handoff, without a model call. */
export const createCodexThread = (handoff: string, cwd: string, name: string): Promise<Thread> =>
  withAppServer(cwd, async (request) => {
    const threadId = tryParse(Started, await request('thread/start', { cwd }))?.thread.id;
    if (!threadId) throw new Failure('Codex started a thread and gave no id for it.');
    await request('thread/inject_items', {
      threadId,
      items: [{ type: 'message', role: 'user', content: [{ type: 'input_text', text: handoff }] }],
    });
    await request('thread/name/set', { threadId, name });
    return { id: threadId, open: `codex resume ${threadId}` };
  });

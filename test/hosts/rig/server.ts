import { createServer, type IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import * as z from 'zod';

export interface Call {
  path: string;
  headers: IncomingHttpHeaders;
  body: unknown;
}

/** One JSON value, or server-sent events. Nothing means 404. */
export type Answer = { json: object } | { events: object[] } | undefined;

/** Thrown by a scripted reply, it makes the API refuse the request. */
export class ApiError extends Error {}

const Typed = z.object({ type: z.string() });

function frame(event: object): string {
  const name = Typed.safeParse(event).data?.type;
  return `${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}

/** Serves on loopback until the test ends, and gives its address. An error in `answer` fails the test. */
export async function serve(answer: (call: Call) => Answer): Promise<string> {
  const errors: unknown[] = [];
  const server = createServer(async (request, response) => {
    try {
      // A client that is killed leaves its request unfinished.
      const raw = await text(request).catch(() => undefined);
      const [path = ''] = (request.url ?? '').split('?');
      const reply = raw ? answer({ path, headers: request.headers, body: JSON.parse(raw) }) : undefined;
      if (!reply) response.writeHead(404).end();
      else if ('json' in reply)
        response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply.json));
      else response.writeHead(200, { 'content-type': 'text/event-stream' }).end(reply.events.map(frame).join(''));
    } catch (error) {
      if (!(error instanceof ApiError)) errors.push(error);
      const refusal = {
        type: 'invalid_request_error',
        code: 400,
        message: error instanceof Error ? error.message : '',
      };
      // A client would retry a 500.
      response
        .writeHead(400, { 'content-type': 'application/json' })
        .end(JSON.stringify({ type: 'error', error: refusal }));
    }
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
    if (errors.length) throw errors[0];
  });
  return `http://127.0.0.1:${z.object({ port: z.number() }).parse(server.address()).port}`;
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import type { Sandbox } from './sandbox.ts';

/** Serves a repository on loopback, through git's own CGI program. Returns its URL. */
export async function serveGit(box: Sandbox, repository: string): Promise<string> {
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url ?? '', 'http://localhost');
    const env = {
      ...box.env,
      GIT_PROJECT_ROOT: repository,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: pathname.replace('/plugin.git', '/.git'),
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    };
    const backend = spawn('git', ['http-backend'], { env });
    request.pipe(backend.stdin);
    const answer = Buffer.concat(await backend.stdout.toArray());
    const edge = answer.indexOf('\r\n\r\n');
    const headers = Object.fromEntries(
      answer
        .toString('latin1', 0, edge)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    response.writeHead(Number.parseInt(headers.Status ?? '200', 10), headers).end(answer.subarray(edge + 4));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/plugin.git`;
}

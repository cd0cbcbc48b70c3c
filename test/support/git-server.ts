import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { onTestFinished } from 'vitest';

/** Serves the repositories in a folder on loopback, through git's own CGI program. Returns the folder's URL. */
export async function serveGit(
  folder: string,
  variables: object,
  accepts: (request: IncomingMessage) => boolean = () => true,
): Promise<string> {
  const server = createServer(async (request, response) => {
    if (!accepts(request)) return void response.writeHead(400).end();
    const { pathname, search } = new URL(request.url ?? '', 'http://localhost');
    const env = {
      ...variables,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'dev',
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    };
    const backend = spawn('git', ['http-backend'], { env });
    request.pipe(backend.stdin.on('error', () => undefined));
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
  return `http://127.0.0.1:${server.address().port}`;
}

import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { createServer } from '../../src/mcp/server.ts';
import { bundle, inProcess, ROOT } from './sandbox.ts';

async function serveHere(tools) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await createServer({ tools }, ROOT).connect(theirs);
  return ours;
}

/** The SDK's own client, connected for the rest of the test. With `ownProcess` the server is the built one. */
export async function connect(box, { tools = 'all', cwd = '.', env = {}, roots = undefined, ownProcess = false } = {}) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: roots ? { roots: {} } : {} });
  if (roots) client.setRequestHandler('roots/list', () => ({ roots }));
  const start = box.start({ cwd, env });
  const isHere = inProcess && !ownProcess;
  const transport = isHere
    ? await serveHere(tools)
    : new StdioClientTransport({
        command: process.execPath,
        args: [bundle('sc'), 'mcp', '--tools', tools],
        cwd: start.cwd,
        env: start.env,
      });
  // Anything on stdout that is not the protocol arrives here.
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());

  async function attempt(name, args = {}) {
    const call = () => client.callTool({ name, arguments: args });
    const { content, isError = false } = await (isHere ? inProcess.inTurn(start, call) : call());
    if (errors.length) throw errors[0];
    return { text: content[0].text, isError };
  }
  async function text(name, args = {}) {
    const result = await attempt(name, args);
    if (result.isError) throw new Error(result.text);
    return result.text;
  }
  const json = async (name, args = {}) => JSON.parse(await text(name, args));
  const kill = () =>
    new Promise((done) => {
      client.onclose = done;
      process.kill(transport.pid, 'SIGKILL');
    });
  return { client, attempt, text, json, kill };
}

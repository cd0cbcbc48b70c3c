import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { bundle } from './sandbox.ts';

/** The SDK's own client, connected to the built server for the rest of the test. */
export async function connect(box, { tools = 'all', cwd = '.', env = {}, roots = undefined } = {}) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: roots ? { roots: {} } : {} });
  if (roots) client.setRequestHandler('roots/list', () => ({ roots }));
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [bundle('sc'), 'mcp', '--tools', tools],
    cwd: box.path(cwd),
    env: { ...box.env, ...env },
  });
  // Anything on stdout that is not the protocol arrives here.
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());

  async function attempt(name, args = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: args });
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

import { startClient } from '../client.ts';
import type { Thread } from '../host.ts';

/** One headless reply from the `claude` CLI, with no tools. */
async function ask(prompt: string, cwd: string, args: string[]): Promise<string> {
  const { child, finished } = startClient('claude', ['-p', ...args, '--strict-mcp-config', '--tools', ''], cwd);
  let reply = '';
  child.stdout.on('data', (text: string) => {
    reply += text;
  });
  child.stdin.end(prompt);
  await finished;
  return reply.trim();
}

export const askClaude = (prompt: string, cwd: string): Promise<string> =>
  ask(prompt, cwd, ['--no-session-persistence']);

/** Claude Code makes a session only with a turn, so this costs one short model call. */
export async function createClaudeThread(handoff: string, cwd: string): Promise<Thread> {
  const id = crypto.randomUUID();
  await ask(`${handoff}\n\nFor now, only confirm in one line that you have this.`, cwd, ['--session-id', id]);
  return { id, open: `claude --resume ${id}` };
}

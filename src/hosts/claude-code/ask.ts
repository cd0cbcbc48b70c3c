import { askProgram } from '../client.ts';
import type { Thread } from '../host.ts';

/** One headless reply from the `claude` CLI, with no tools. */
const ask = (prompt: string, cwd: string, args: string[]): Promise<string> =>
  askProgram(['claude', '-p', ...args, '--strict-mcp-config', '--tools', ''], prompt, cwd);

// Safe mode leaves out the person's hooks, plugins and CLAUDE.md. The usual system prompt would double the cost.
const SPARINGLY = [
  '--model',
  'haiku',
  '--effort',
  'low',
  '--safe-mode',
  '--no-session-persistence',
  '--system-prompt',
  'Do as the request says.',
];

export const askClaudeCheaply = (prompt: string, cwd: string): Promise<string> => ask(prompt, cwd, SPARINGLY);

export const askClaude = (prompt: string, cwd: string): Promise<string> =>
  ask(prompt, cwd, ['--no-session-persistence']);

/** Claude Code makes a session only with a turn, so this costs one short model call. */
export async function createClaudeThread(handoff: string, cwd: string): Promise<Thread> {
  const id = crypto.randomUUID();
  await ask(`${handoff}\n\nFor now, only confirm in one line that you have this.`, cwd, ['--session-id', id]);
  return { id, open: `claude --resume ${id}` };
}

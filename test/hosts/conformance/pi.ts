import { AGENTS } from '../rig/agents.ts';
import { onNewerNode } from '../rig/programs.ts';
import type { Sandbox } from '../rig/sandbox.ts';
import { startTerminal } from '../rig/terminal.ts';
import { choosing, type Install, inTerminal, type Player } from './player.ts';
import { WORDS } from './story.ts';

export async function pi(box: Sandbox, install: Install): Promise<Player> {
  const agent = await AGENTS.pi(box);
  await install();
  // It takes a file only as an argument, so it starts when the first prompt is due.
  const terminal = startTerminal(box, [
    'sh',
    '-c',
    'read go; exec "$@"',
    'sh',
    ...onNewerNode('pi'),
    '@notes.txt',
    WORDS.request,
  ]);
  const choose = choosing(terminal);
  return {
    ...agent,
    ...inTerminal(terminal, /Working|Compacting|Running\.\.\./),
    logs: '.pi/agent/sessions/*/*.jsonl',
    async takeBack() {
      await terminal.type('/tree');
      await choose('Session Tree', 'Up', 'Enter');
      await choose('No summary', 'Enter');
      await choose('Navigated', 'C-u');
    },
    moves: { attachment: { send: () => terminal.press('Enter') } },
  };
}

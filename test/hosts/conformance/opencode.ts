import { AGENTS } from '../rig/agents.ts';
import type { Sandbox } from '../rig/sandbox.ts';
import { startTerminal } from '../rig/terminal.ts';
import { choosing, ERRAND, type Install, inTerminal, type Player, QUESTION } from './player.ts';
import { WORDS } from './story.ts';

async function likeOpenCode(host: 'opencode' | 'kilo', box: Sandbox, install: Install): Promise<Player> {
  const agent = await AGENTS[host](box, { permission: { bash: 'allow', edit: 'allow' } });
  await install();
  const terminal = startTerminal(box, [host]);
  await terminal.waitFor('Ask anything');
  const choose = choosing(terminal);
  return {
    ...agent,
    ...inTerminal(terminal, /esc (?:again to )?interrupt/),
    logs: `.local/share/${host}/session-continuity/*.jsonl`,
    async interrupt() {
      await terminal.press('Escape');
      await choose('esc again', 'Escape');
    },
    async takeBack() {
      await terminal.type('/undo');
      await choose(/reverted[\s\S]*From now on/, 'C-u');
    },
    moves: {
      attachment: {
        async send() {
          await terminal.write('Read @notes');
          await choose('notes.txt', 'Tab');
          await terminal.waitFor('@notes.txt');
          await terminal.type(WORDS.request);
        },
      },
      answer: {
        calls: [{ tool: 'question', input: { questions: [QUESTION] } }],
        meanwhile: () => choose('Type your own', 'Enter'),
      },
      subagent: { calls: [{ tool: 'task', input: { ...ERRAND, subagent_type: 'explore' } }] },
    },
  };
}

export const opencode = (box: Sandbox, install: Install): Promise<Player> => likeOpenCode('opencode', box, install);
export const kilo = (box: Sandbox, install: Install): Promise<Player> => likeOpenCode('kilo', box, install);

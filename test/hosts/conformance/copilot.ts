import { join } from 'node:path';
import { AGENTS } from '../rig/agents.ts';
import { type Sandbox, writeFile } from '../rig/sandbox.ts';
import { startTerminal } from '../rig/terminal.ts';
import { choosing, ERRAND, type Install, inTerminal, open, PLAN, type Player, PUSH } from './player.ts';
import { WORDS } from './story.ts';

export async function copilot(box: Sandbox, install: Install): Promise<Player> {
  const agent = await AGENTS.copilot(box);
  await install();
  writeFile(join(box.home, '.copilot/config.json'), { trustedFolders: [box.cwd] });
  const allowed = ['write', 'shell(node)', 'shell(git add)', 'shell(git commit)', 'shell(sleep)'].map(
    (tool) => `--allow-tool=${tool}`,
  );
  const terminal = startTerminal(box, ['copilot', ...allowed]);
  await terminal.waitFor('/ commands');
  const choose = choosing(terminal);
  const requestedSchema = { properties: { store: { type: 'string', enum: [WORDS.answer, 'Floats'] } } };
  return {
    ...agent,
    ...inTerminal(terminal, /esc (?:interrupt|cancel)/),
    logs: '.copilot/session-state/*/events.jsonl',
    interrupt: () => terminal.press('Escape').then(() => terminal.press('Escape')),
    async takeBack() {
      await terminal.type('/rewind');
      await choose('Rewind to a previous point', 'Enter');
      await choose('Conversation only', 'Enter');
      await choose(/^❯ From now on/m, 'C-u');
    },
    moves: {
      answer: {
        calls: [{ tool: 'ask_user', input: { message: WORDS.question, requestedSchema } }],
        meanwhile: () => choose('Other (type', 'Enter'),
      },
      refusal: {
        calls: [agent.shell(PUSH)],
        async meanwhile() {
          await choose('Do you want to run', 'Down', 'Down');
          await terminal.waitFor('❯ 3.');
          await terminal.type(WORDS.refusal);
        },
      },
      'slow check': {
        calls: [
          { tool: 'bash', input: { command: WORDS.slowCheck, description: 'Check', shellId: 'slow', initial_wait: 1 } },
          () => {
            open(box, 'slow');
            return { tool: 'read_bash', input: { shellId: 'slow', delay: 60 } };
          },
        ],
      },
      plan: {
        before: () => terminal.press('BTab').then(() => terminal.waitFor('Plan ·')),
        calls: [{ tool: 'exit_plan_mode', input: { summary: PLAN, recommendedAction: 'interactive' } }],
        meanwhile: () => choose('Accept plan', 'Enter'),
      },
      subagent: { calls: [{ tool: 'task', input: { ...ERRAND, name: 'look', agent_type: 'explore' } }] },
    },
  };
}

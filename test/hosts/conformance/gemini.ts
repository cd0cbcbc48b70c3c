import { join } from 'node:path';
import { AGENTS } from '../rig/agents.ts';
import { onNewerNode } from '../rig/programs.ts';
import { type Sandbox, writeFile } from '../rig/sandbox.ts';
import { startTerminal, type Terminal } from '../rig/terminal.ts';
import { choosing, ERRAND, type Install, inTerminal, PLAN, type Player, QUESTION } from './player.ts';
import { WORDS } from './story.ts';

/** Qwen Code began as a fork of Gemini CLI, and their terminals are still alike. */
async function openAlike(box: Sandbox, command: string[]) {
  const terminal = startTerminal(box, command);
  await terminal.waitFor('Type your message');
  const common = {
    ...inTerminal(terminal, /esc to cancel|Executing Hook/i),
    compact: () => terminal.type('/compress'),
  };
  return { terminal, common, choose: choosing(terminal) };
}

async function runInShellMode(terminal: Terminal, command: string): Promise<void> {
  await terminal.press('!');
  await terminal.waitFor('shell mode enabled');
  await terminal.type(command);
  await terminal.waitFor(/^(?![\s\S]*esc to cancel)[\s\S]*the till is empty/);
  await terminal.press('Escape');
  await terminal.waitFor('Type your message');
}

export async function gemini(box: Sandbox, install: Install): Promise<Player> {
  const agent = await AGENTS.gemini(box);
  await install();
  // The mode that allows everything has no plans.
  writeFile(
    join(box.home, '.gemini/policies/shell.toml'),
    '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\npriority = 100\n',
  );
  const { terminal, common, choose } = await openAlike(box, ['gemini', '--approval-mode', 'auto_edit']);
  const beginPlanning = () => terminal.press('BTab').then(() => terminal.waitFor('plan Shift+Tab'));
  const propose = { tool: 'exit_plan_mode', input: { plan_filename: 'labels.md' } };
  const plan = [agent.write('labels.md', PLAN), propose];
  return {
    ...agent,
    ...common,
    logs: '.gemini/tmp/*/chats/*.jsonl',
    report: (response) => ({ tool: 'complete_task', input: { result: { response } } }),
    runOwn: (command) => runInShellMode(terminal, command),
    async takeBack() {
      await terminal.type('/rewind');
      await choose('Stay at current position', 'Up', 'Enter');
      await choose('Confirm Rewind', 'Enter');
      await choose(/^(?![\s\S]*Confirm Rewind)[\s\S]*From now on/, 'C-u');
    },
    moves: {
      answer: {
        calls: [{ tool: 'ask_user', input: { questions: [{ ...QUESTION, type: 'choice' }] } }],
        meanwhile: () => choose('Enter a custom value', 'Enter'),
      },
      // Only a plan can be refused with a reason.
      refusal: {
        before: beginPlanning,
        calls: [...plan, propose],
        async meanwhile() {
          await choose('Type your feedback', 'Down', 'Down');
          await terminal.waitFor(/● 3\./);
          await terminal.type(WORDS.refusal);
          await choose(/Feedback: [\s\S]*● 1\./, 'Enter');
        },
      },
      plan: {
        before: beginPlanning,
        calls: plan,
        meanwhile: () => choose('Type your feedback', 'Enter'),
      },
      subagent: { calls: [{ tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: WORDS.errand } }] },
    },
  };
}

export async function qwen(box: Sandbox, install: Install): Promise<Player> {
  const agent = await AGENTS.qwen(box);
  await install();
  const { terminal, common, choose } = await openAlike(box, [...onNewerNode('qwen'), '--approval-mode', 'yolo']);
  return {
    ...agent,
    ...common,
    logs: '.qwen/projects/*/chats/*.jsonl',
    async takeBack() {
      await terminal.press('Escape');
      await choose('Press Esc again', 'Escape');
      await choose(/Rewind Conversation/i, 'Enter');
      await choose(/conversation only/i, 'Enter');
      await choose(/rewound/i, 'C-u');
    },
    moves: {
      answer: {
        calls: [{ tool: 'ask_user_question', input: { questions: [{ ...QUESTION, multiSelect: false }] } }],
        meanwhile: () => choose('Type something', 'Enter'),
      },
      plan: {
        before: () => terminal.type('/plan').then(() => terminal.waitFor('Enabled plan mode')),
        calls: [{ tool: 'exit_plan_mode', input: { plan: PLAN } }],
        meanwhile: () => choose('restore previous mode', 'Enter'),
      },
      subagent: {
        calls: [{ tool: 'agent', input: { ...ERRAND, subagent_type: 'Explore', run_in_background: false } }],
      },
    },
  };
}

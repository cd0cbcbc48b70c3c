import { setTimeout as sleep } from 'node:timers/promises';
import { bash, setUpClaude } from '../rig/claude.ts';
import type { Sandbox } from '../rig/sandbox.ts';
import { openTerminal } from '../rig/terminal.ts';
import { choosing, ERRAND, type Install, inTerminal, open, PLAN, type Player, PUSH, QUESTION } from './player.ts';
import { WORDS } from './story.ts';

export async function claude(box: Sandbox, install: Install): Promise<Player> {
  const { model } = await setUpClaude(box);
  await install();
  const terminal = await openTerminal(
    box,
    'claude',
    '--allowedTools',
    'Write',
    'Bash(node *)',
    'Bash(git add *)',
    'Bash(git commit *)',
  );
  const choose = choosing(terminal);
  /** A dialog ignores keys for a moment after it opens, so this presses until the wanted line is selected. */
  async function select(shown: string, wanted: RegExp): Promise<void> {
    await terminal.waitFor(shown);
    while (!wanted.test(terminal.screen())) {
      const before = selected();
      await terminal.press('Down');
      for (let looks = 0; looks < 40 && selected() === before; looks++) await sleep(50);
    }
  }
  const selected = () => /❯ \d\./.exec(terminal.screen())?.[0];
  const write = (file_path, content) => ({ tool: 'Write', input: { file_path, content } });
  return {
    ...inTerminal(terminal, /esc to interrupt/),
    model,
    logs: '.claude/projects/**/*.jsonl',
    write,
    shell: bash,
    async runOwn(command) {
      await terminal.press('!');
      // It asks the model about the output.
      model.script.turn.push('I see the output.');
      await terminal.type(command);
      await terminal.waitFor('I see the output.');
    },
    async takeBack() {
      await terminal.type('/rewind');
      await choose('(current)', 'Up', 'Enter');
      await choose('Restore conversation', 'Enter');
      await choose(/^(?![\s\S]*Restore conversation)[\s\S]*❯\sFrom now on/, 'C-u');
    },
    moves: {
      answer: {
        calls: [{ tool: 'AskUserQuestion', input: { questions: [{ ...QUESTION, multiSelect: false }] } }],
        meanwhile: () => select('Floats', /❯ 2\. Floats/).then(() => terminal.press('Up', 'Enter')),
      },
      refusal: {
        calls: [bash(PUSH)],
        async meanwhile() {
          await select('Do you want to proceed?', /❯ \d\. No/);
          await terminal.press('Tab');
          await terminal.type(WORDS.refusal);
        },
      },
      'slow check': {
        calls: [{ tool: 'Bash', input: { command: WORDS.slowCheck, run_in_background: true } }, 'It is running.'],
        meanwhile: () => terminal.waitFor('It is running.').then(() => open(box, 'slow')),
      },
      plan: {
        calls: [
          { tool: 'EnterPlanMode', input: {} },
          ({ text }) => write(`${box.home}/.claude${/\/plans\/[\w-]+\.md/.exec(text)[0]}`, PLAN),
          { tool: 'ExitPlanMode', input: {} },
        ],
        meanwhile: () => select('manually approve', /❯ 2\./).then(() => terminal.press('Enter')),
      },
      subagent: {
        calls: [{ tool: 'Agent', input: { ...ERRAND, subagent_type: 'Explore' } }],
      },
    },
  };
}

import { setUpCodex, shell } from '../rig/codex.ts';
import type { Sandbox } from '../rig/sandbox.ts';
import { openTerminal } from '../rig/terminal.ts';
import { choosing, type Install, inTerminal, open, PLAN, type Player, QUESTION } from './player.ts';
import { WORDS } from './story.ts';

export async function codex(box: Sandbox, install: Install): Promise<Player> {
  const { model, approveHooks } = await setUpCodex(box);
  await install();
  await approveHooks();
  // Its sandbox would refuse the commit, and its background server would outlive the kill.
  const terminal = await openTerminal(box, 'codex', '--no-daemon', '--sandbox', 'danger-full-access');
  const choose = choosing(terminal);
  async function toggleMode(shown: RegExp) {
    await terminal.press('BTab');
    await terminal.waitFor(shown);
  }
  const PLANNING = /Plan mode \(shift/;
  return {
    ...inTerminal(terminal, /esc to interrupt/),
    model,
    logs: '.codex/sessions/**/*.jsonl',
    write: (path, content) => ({
      tool: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n+${content}*** End Patch`,
    }),
    shell,
    async takeBack() {
      await terminal.press('Escape');
      await terminal.press('Escape');
      await choose('Browsing transcript', 'Enter');
      await choose('Conversation reverted', 'C-u');
    },
    moves: {
      // Only plan mode has the dialog.
      answer: {
        before: () => toggleMode(PLANNING),
        calls: [{ tool: 'functions.request_user_input', input: { questions: [{ id: 'store', ...QUESTION }] } }],
        meanwhile: () => choose('Floats', 'Enter'),
      },
      'mid-turn message': { before: () => toggleMode(/default · /) },
      'slow check': {
        calls: [
          { tool: 'exec_command', input: { cmd: WORDS.slowCheck, yield_time_ms: 250 } },
          ({ results }) => {
            open(box, 'slow');
            const session_id = Number(/session_id\D+(\d+)/.exec(results.at(-1))[1]);
            return { tool: 'write_stdin', input: { session_id, chars: '', yield_time_ms: 60_000 } };
          },
        ],
      },
      plan: {
        before: () => toggleMode(PLANNING),
        calls: [`Here it is.\n<proposed_plan>\n${PLAN}</proposed_plan>`],
        meanwhile: () => choose('Implement this plan?', 'Enter'),
      },
      subagent: {
        calls: [
          {
            tool: 'collaboration.spawn_agent',
            input: { task_name: 'look', message: WORDS.errand, fork_turns: 'none' },
          },
          { tool: 'collaboration.wait_agent', input: {} },
        ],
      },
    },
  };
}

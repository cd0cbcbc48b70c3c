import { join } from 'node:path';
import { test } from 'vitest';
import { sc, writeFile } from './rig/sandbox.ts';
import { openTerminal } from './rig/terminal.ts';
import { bareShop, editAndFail, FIRST_PROMPT, MAY_WORK } from './shop.ts';

test("the status line follows the person's own, and shows a failing check as its turn ends", async () => {
  const { box, claude } = await bareShop();
  const statusLine = { type: 'command', command: `grep -o '"session_id"' | sed 's/.*/my own line/'` };
  writeFile(join(box.home, '.claude/settings.json'), { statusLine });
  await sc(box, 'install', '--statusline');
  const terminal = await openTerminal(box, 'claude', ...MAY_WORK);
  await claude.model.during([...editAndFail(box), 'The halves still go the wrong way.'], async () => {
    await terminal.type(FIRST_PROMPT);
    await terminal.waitFor('the wrong way');
  });
  await terminal.waitFor(/my own line\n.* · ✗ node --test · context \d+%/);
  await terminal.exit();
});

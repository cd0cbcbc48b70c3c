import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openTerminal } from './rig/terminal.ts';
import { briefingIn, editAndFail, expectTheWork, FIRST_PROMPT, installedShop, MAY_WORK } from './shop.ts';

test('a new terminal tells the person in one line what was restored, and the model gets the work', async () => {
  const { box, claude } = await installedShop();
  const earlier = await openTerminal(box, 'claude', ...MAY_WORK);
  await claude.model.during([...editAndFail(box), 'The halves still go the wrong way.'], async () => {
    await earlier.type(FIRST_PROMPT);
    await earlier.waitFor('the wrong way');
  });
  await earlier.exit();

  const terminal = await openTerminal(box, 'claude');
  await terminal.waitFor('session-continuity:');
  const screen = terminal.screen();
  const { first } = await claude.model.during(['At the rounding.'], async () => {
    await terminal.type('Where were we?');
    await terminal.waitFor('At the rounding.');
  });

  expect(screen.split('\n').filter((line) => /session-continuity|refund/.test(line))).toEqual([
    expect.stringMatching(/session-continuity: restored "Make refunds round half to even.*1 failing command\)$/),
  ]);
  expectTheWork(briefingIn(first));
  expect(briefingIn(first)).toContain('The halves still go the wrong way.');
});

test('opening and closing the client leaves no .claude folder in the project', async () => {
  const { box } = await installedShop();

  await (await openTerminal(box, 'claude')).exit();

  expect(existsSync(join(box.cwd, '.claude'))).toBe(false);
});

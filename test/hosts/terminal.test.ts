import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { ASKING_MODE } from './rig/claude.ts';
import { startProcess } from './rig/process.ts';
import { readFile, writeFile } from './rig/sandbox.ts';
import { openTerminal } from './rig/terminal.ts';
import { until } from './rig/until.ts';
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

test('SESSION.md is right after a turn in a terminal, and after quick turns whose Stops overlap', async () => {
  const { box, claude } = await installedShop();
  const file = join(box.cwd, '.claude/memory/SESSION.md');
  const sessionFile = () => (existsSync(file) ? readFile(file) : '');
  // The first Stop is held up until the turns after it are over.
  const launcher = join(box.home, '.claude/session-continuity/app/hook.sh');
  const [hold, held] = [join(box.root, 'hold'), join(box.root, 'held')];
  const pause = `if [ "$1" = stop.cjs ] && mv '${hold}' '${held}' 2>/dev/null; then while [ -e '${held}' ]; do sleep 0.1; done; fi\n`;
  writeFile(launcher, pause + readFile(launcher));
  const terminal = await openTerminal(box, 'claude', ...MAY_WORK);
  const turn = (prompt, ...steps) =>
    claude.model.during(steps, async () => {
      await terminal.type(prompt);
      await terminal.waitFor(steps.at(-1));
    });

  await turn(FIRST_PROMPT, ...editAndFail(box), 'The halves still go the wrong way.');
  await until(() => sessionFile().includes('Last reply: "The halves still go the wrong way."'), sessionFile);

  writeFile(hold, '');
  await turn('Look at the yen.', 'The yen has no cents.');
  await until(() => existsSync(held));
  await turn('Look at the dinar.', 'The dinar has three places.');
  await until(() => sessionFile().includes('Last reply: "The dinar has three places."'), sessionFile);
  const journal = () =>
    readFile(fastGlob.sync('.claude/memory/sessions/*/journal.jsonl', { cwd: box.cwd, absolute: true })[0]);
  rmSync(held);
  await until(() => journal().split('"type":"stop"').length === 4);
  await terminal.exit();

  expect(sessionFile()).toContain('Latest request: "Look at the dinar."');
  expect(sessionFile()).toContain('Last reply: "The dinar has three places."');
});

test("a Stop's problem is shown under the next prompt, and the model never hears of it", async () => {
  const { box, claude } = await installedShop();
  const terminal = await openTerminal(box, 'claude');
  await terminal.type('Hello there.');
  await terminal.waitFor('Done.');
  writeFile(join(box.home, '.claude/session-continuity.json'), { budget: 1 });
  await terminal.type('Hello again.');
  await until(() => fastGlob.sync('.claude/session-continuity/notices/*', { cwd: box.home }).length > 0);
  writeFile(join(box.home, '.claude/session-continuity.json'), {});
  await terminal.type('And once more.');

  await terminal.waitFor(/UserPromptSubmit says: session-continuity: .*"budget"/);
  expect(claude.model.requests.filter(({ text }) => text.includes('"budget"'))).toEqual([]);
  await terminal.exit();
  rmSync(join(box.home, '.claude/session-continuity/errors.log'));
});

test('SESSION.md has the last turn of `claude -p`, whose Stop is lost', async () => {
  const { box, claude } = await installedShop();
  await claude.model.during([...editAndFail(box), 'The halves still go the wrong way.'], () =>
    startProcess(box, 'claude', ['-p', FIRST_PROMPT, ...ASKING_MODE, ...MAY_WORK]).end(),
  );
  expect(readFile(join(box.cwd, '.claude/memory/SESSION.md'))).toContain(
    'Last reply: "The halves still go the wrong way."',
  );
});

import { expect, inject, test } from 'vitest';
import { bash } from './rig/claude.ts';
import { run } from './rig/process.ts';
import { sc } from './rig/sandbox.ts';
import { bareShop, beginWork, briefingIn, expectTheWork } from './shop.ts';

const PLUGIN = ['--plugin-dir', inject('packed')];

test('the packed package passes `claude plugin validate`', async () => {
  const { box } = await bareShop();

  const said = await run(box, 'claude', 'plugin', 'validate', inject('packed'));

  expect(said).toContain('Validation passed');
});

test('the plugin alone briefs the next session', async () => {
  const shop = await bareShop();
  await (await beginWork(shop, ...PLUGIN)).end();

  const { first } = await shop.claude.once('Where were we?', [], PLUGIN);

  expectTheWork(briefingIn(first));
});

test("the plugin puts the command on the model's PATH and brings the skill", async () => {
  const shop = await bareShop();
  // A plugin cannot add allow rules, so this is the person's "don't ask again".
  const session = await beginWork(shop, ...PLUGIN, '--allowedTools', 'Bash(session-continuity save *)');

  const { first } = await session.ask('/session-continuity', bash("session-continuity save --next 'Add the JPY case'"));
  await session.end();

  expect(first.text).toContain('## Pin a decision');
  expect(await sc(shop.box, 'brief')).toMatch(/Next: Add the JPY case/);
});

test('with both the plugin and the installer, the briefing and the request for the block arrive once', async () => {
  const shop = await bareShop();
  await sc(shop.box, 'install');
  await (await beginWork(shop, ...PLUGIN)).end();
  const session = shop.claude.open(...PLUGIN);

  const start = await session.ask('Where were we?');
  const compaction = await session.ask('/compact');

  expectTheWork(briefingIn(start.first));
  expect(compaction.first.text.match(/<continuity>/g)).toHaveLength(1);
});

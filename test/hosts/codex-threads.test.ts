import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openThread } from './codex-app.ts';
import { shell } from './rig/codex.ts';
import type { Step } from './rig/model.ts';
import { readFile, sc } from './rig/sandbox.ts';
import { codexShop, EDITED, PATCH_AND_FAIL } from './shop.ts';

test('a plan and the answers that led to it are kept, and become a spec', async () => {
  const shop = await codexShop();
  const thread = await openThread(shop);
  const options = ['SQLite', 'Redis'].map((label) => ({ label, description: 'a store' }));
  const questions = [{ id: 'store', header: 'Store', question: 'Where are coupons kept?', options }];
  await thread.ask(
    'Plan coupon codes.',
    [
      { tool: 'functions.request_user_input', input: { questions } },
      '<proposed_plan>\n# Coupons\n\n1. Add the table\n2. Add the route\n</proposed_plan>',
    ],
    { mode: 'plan', answers: { store: { answers: ['Redis', 'user_note: we run it already'] } } },
  );
  await thread.ask('Implement the plan.');
  await thread.end();

  const briefing = await sc(shop.box, 'resume');
  await sc(shop.box, 'spec', 'new', 'coupons', '--from-plan');

  expect(briefing).toMatch(/Approved plan: # Coupons\n.*\n: 2\. Add the route/);
  expect(briefing).toContain('Where are coupons kept?');
  expect(briefing.split('Redis, we run it already')).toHaveLength(2);
  expect(readFile(shop.box.cwd, '.claude/specs/coupons.md')).toContain('- [ ] Add the table\n- [ ] Add the route');
});

test('reverted turns are gone, and a goal stays', async () => {
  const shop = await codexShop();
  const thread = await openThread(shop);
  await thread.ask('Add coupon codes.');
  await thread.request('thread/revert', { beforeTurnId: await thread.ask('Never use tabs.') });
  await thread.ask('Add a cap.');
  const beforeTurnId = await thread.ask('Rename the footer.');
  await thread.request('thread/goal/set', { objective: 'Ship coupons by Friday', status: 'paused' });
  await thread.request('thread/revert', { beforeTurnId });
  await thread.end();

  const briefing = await sc(shop.box, 'resume');

  for (const kept of ['Add coupon codes.', 'Add a cap.', 'Goal: Ship coupons by Friday'])
    expect(briefing).toContain(kept);
  expect(briefing).not.toMatch(/tabs|footer/);
});

test("a subagent's edit counts for its parent", async () => {
  const shop = await codexShop();
  const thread = await openThread(shop);
  const child = PATCH_AND_FAIL.slice(0, 1);
  const parent: Step[] = [{ tool: 'collaboration.wait_agent', input: { timeout_ms: 10_000 } }];
  // Both ask the same model at once. Only the parent has the answer to its spawn.
  const either: Step = (request) => {
    const step = (request.results.some((result) => result.includes('task_name')) ? parent : child).shift();
    return typeof step === 'object' ? step : { text: 'Done.' };
  };
  const spawn = { tool: 'collaboration.spawn_agent', input: { task_name: 'fix', message: 'Write it.' } };
  await thread.ask('Have the refund written.', [spawn, either, either, either, either]);
  await thread.end();

  expect(await sc(shop.box, 'resume')).toContain(`${EDITED} (subagent)`);
  expect(readdirSync(join(shop.box.cwd, '.claude/memory/sessions'))).toEqual([thread.id]);
});

test('a shell edit counts in a folder whose name Codex encodes', async () => {
  const { box, codex } = await codexShop();
  const cwd = join(box.home, 'my app');
  renameSync(box.cwd, cwd);
  box.cwd = cwd;
  await codex.once('Write the notes.', [shell('echo one > notes.txt')], ['--sandbox', 'workspace-write']);

  expect(await sc(box, 'resume')).toMatch(/## Files changed[^#]* notes.txt/);
});

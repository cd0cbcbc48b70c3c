import { expect, test } from 'vitest';
import * as z from 'zod';
import { bash } from './rig/claude.ts';
import { readFile, sc } from './rig/sandbox.ts';
import { beginWork, briefingIn, codexShop, expectTheWork, FAILURE, installedShop, REQUEST, RULE } from './shop.ts';

const STEP = 'Add the JPY case';
const Created = z.object({ open: z.string(), receipt: z.object({ created_thread_id: z.string() }) });
const History = z.array(z.object({ id: z.string() }));

test('`rollover --in codex` makes a thread, without a model call, that resumes with the handoff', async () => {
  const shop = await codexShop();
  await (await beginWork(shop)).end();

  const said = await sc(shop.box, 'rollover', '--next', STEP, '--in', 'codex', '--json');

  const { open, receipt } = Created.parse(JSON.parse(said));
  expect(open).toBe(`codex resume ${receipt.created_thread_id}`);
  expect(shop.codex.model.requests).toEqual([]);
  const { first } = await shop.codex.once('Go on.', [], open.split(' ').slice(1));
  expectTheWork(first.text);
  expect(first.text).toContain(STEP);
  expect(first.text.match(/^# Session briefing/gm)).toHaveLength(1);
});

test('`rollover --in claude`, run by the model, makes a session that resumes with the handoff', async () => {
  const shop = await installedShop();
  const session = await beginWork(shop, '--allowedTools', 'Bash(session-continuity rollover *)');

  const { last } = await session.ask(
    'Roll over.',
    bash(`session-continuity rollover --next '${STEP}' --in claude --json`),
  );
  await session.end();

  const { open, receipt } = Created.parse(JSON.parse(last.results.at(-1) ?? ''));
  expect(open).toBe(`claude --resume ${receipt.created_thread_id}`);
  expect(receipt.created_thread_id).not.toBe(session.id());
  const { first } = await shop.claude.once('Go on.', [], open.split(' ').slice(1));
  expectTheWork(first.text);
  expect(first.text).toContain(STEP);
  expect(first.text.match(/^# Session briefing/gm)).toHaveLength(1);
});

test('the work handed to a new thread outlives a compaction there', async () => {
  const shop = await installedShop();
  await (await beginWork(shop)).end();
  const { open } = Created.parse(
    JSON.parse(await sc(shop.box, 'rollover', '--next', STEP, '--in', 'claude', '--json')),
  );
  const heir = shop.claude.open(...open.split(' ').slice(1));
  await heir.ask('List what the till imports.', bash('ls'));
  await heir.ask('/compact');

  const briefing = briefingIn((await heir.ask('Go on.')).first);

  for (const fact of [RULE, REQUEST, FAILURE, STEP]) expect(briefing).toContain(fact);
});

test('`narrate` saves the summary of the real `claude`, and sets off none of our hooks', async () => {
  const shop = await installedShop();
  const { box, claude } = shop;
  await (await beginWork(shop)).end();
  const summary = 'Refunds still round halves upward.';
  claude.model.script.side.push(`${summary}\n<continuity>\nnext: ${STEP}\n</continuity>`);

  const { requests } = await claude.model.during([], () => sc(box, 'narrate'));

  expect(requests).toEqual([expect.objectContaining({ injected: [] })]);
  expectTheWork(requests[0]?.text);
  expect(claude.logs()).toHaveLength(1);
  expect(History.parse(JSON.parse(await sc(box, 'history', '--json')))).toHaveLength(1);
  expect(readFile(box.cwd, '.claude/memory/SESSION.md')).toContain(STEP);
  expect(briefingIn((await claude.once('Where were we?')).first)).toContain(summary);
});

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { bash } from './rig/claude.ts';
import { shell } from './rig/codex.ts';
import type { ModelRequest } from './rig/model.ts';
import { readFile, sc } from './rig/sandbox.ts';
import { openTerminal } from './rig/terminal.ts';
import {
  beginWork,
  briefingIn,
  codexShop,
  commandIn,
  expectTheWork,
  FIRST_PROMPT,
  installedShop,
  MAY_WORK,
  PATCH_AND_FAIL,
} from './shop.ts';

const STEP = 'Add the JPY case';
const Receipt = z.object({ created_thread_id: z.string() });
const Created = z.object({ open: z.string(), receipt: Receipt });
const History = z.array(z.object({ id: z.string() }));

test('`rollover --in codex` makes a thread, without a model call, that resumes with the handoff', async () => {
  const shop = await codexShop();
  await (await beginWork(shop)).end();

  const said = await sc(shop.box, 'rollover', '--next', STEP, '--in', 'codex', '--json');

  const { open, receipt } = Created.parse(JSON.parse(said));
  expect(open).toBe(`codex resume ${receipt.created_thread_id}`);
  expect(shop.codex.model.requests).toEqual([]);
  const validate = ({ text }: ModelRequest) => shell(`${commandIn(text)} validate`);
  const { first, last } = await shop.codex.once('Go on.', [validate], open.split(' ').slice(1));
  expect(last.results).toEqual([expect.stringContaining('bootstrap_status: ready')]);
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

test("inside Codex's sandbox, `rollover --in codex` says why it cannot, and the next session still gets the handoff", async () => {
  const { codex } = await codexShop();
  const roll = (request: ModelRequest) =>
    shell(`${commandIn(briefingIn(request))} rollover --next '${STEP}' --in codex`);

  const { last } = await codex.once(FIRST_PROMPT, [...PATCH_AND_FAIL, roll]);
  const briefing = briefingIn((await codex.once('Go on.')).first);

  expect(last.results.at(-1)).toMatch(/"exit_code":1.*inside Codex's sandbox.*manual thread creation required/);
  expect(briefing).toContain('handed off');
  expect(briefing).toContain(STEP);
});

test('a fresh terminal takes a pending rollover, and its first edit records the receipt', async () => {
  const shop = await installedShop();
  const { box, claude } = shop;
  await (await beginWork(shop)).end();
  await sc(box, 'rollover', '--next', STEP);
  const id = randomUUID();
  const terminal = await openTerminal(box, 'claude', '--session-id', id, ...MAY_WORK);
  const edit = { tool: 'Write', input: { file_path: join(box.cwd, 'src/yen.js'), content: '' } };

  const { first } = await claude.model.during([edit, 'The file is there.'], async () => {
    await terminal.type('Go on with it.');
    await terminal.waitFor('The file is there.');
  });
  await terminal.exit();

  expectTheWork(briefingIn(first));
  expect(briefingIn(first)).toContain(STEP);
  expect(Receipt.parse(JSON.parse(readFile(box.cwd, '.claude/memory/thread-receipt.json'))).created_thread_id).toBe(id);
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

  expectTheWork(briefing);
  expect(briefing).toContain(STEP);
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

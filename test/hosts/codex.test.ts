import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { setUpCodex, shell } from './rig/codex.ts';
import type { ModelRequest } from './rig/model.ts';
import { attempt } from './rig/process.ts';
import { CLI, readFile, sc, writeFile } from './rig/sandbox.ts';
import {
  beginWork,
  briefingIn,
  CASES,
  casesIn,
  codexShop,
  commandIn,
  expectTheWork,
  FIRST_PROMPT,
  installedShop,
  PATCH_AND_FAIL,
} from './shop.ts';

const Gauge = z.object({ status: z.string(), ratio: z.number() });
const Report = z.object({ checks: z.array(z.object({ name: z.string(), ok: z.boolean() })) });

test("a task begun in Claude Code reaches Codex's first request", async () => {
  const shop = await codexShop();
  await (await beginWork(shop)).end();

  const { first } = await shop.codex.once('Where were we?');

  expectTheWork(briefingIn(first));
});

test("a task and a rule given in Codex reach Claude Code's first request", async () => {
  const { claude, codex } = await codexShop();
  await codex.once(FIRST_PROMPT, PATCH_AND_FAIL);

  const { first } = await claude.once('Where were we?');

  expectTheWork(briefingIn(first));
});

test('the work and its rule outlive a Codex compaction', async () => {
  const { codex } = await codexShop();

  const { requests, last } = await codex.once(FIRST_PROMPT, [...PATCH_AND_FAIL, { ...shell('ls'), tokens: 250_000 }]);

  expect(requests.map(({ kind }) => kind)).toEqual(['turn', 'turn', 'turn', 'compaction', 'turn']);
  expectTheWork(briefingIn(last));
});

test('both parts of a long briefing reach the model after a Codex compaction', async () => {
  const { codex } = await codexShop();
  // Codex itself keeps the prompts over a compaction, so the length is in the replies.
  const resume = ['resume', '--last'];
  await codex.once(FIRST_PROMPT, [...PATCH_AND_FAIL, CASES.slice(0, 60).join('\n')]);
  await codex.once('And the rest?', [CASES.slice(60).join('\n')], resume);

  const { last } = await codex.once('Go on.', [{ ...shell('ls'), tokens: 250_000 }], resume);

  expect(last.injected).toHaveLength(2);
  for (const part of last.injected) expect(casesIn(part)).toBeLessThan(CASES.length);
  expect(casesIn(last.injected.join('\n'))).toBe(CASES.length);
});

test('an upgrade from 0.2.0 leaves the approved hooks approved, and they brief before the new one is', async () => {
  const shop = await installedShop();
  const { box } = shop;
  const codex = await setUpCodex(box);
  const launcher = `'${join(box.home, '.claude/session-continuity/app/hook.sh').replaceAll("'", "'\\''")}'`;
  const as020 = (bundle: string, timeout = 10) => [
    { hooks: [{ type: 'command', command: `/bin/sh ${launcher} ${bundle}.cjs codex || true`, timeout }] },
  ];
  const hooks = {
    SessionStart: as020('session-start'),
    PreCompact: as020('pre-compact'),
    Stop: as020('stop'),
    SessionEnd: as020('session-end', 3),
  };
  writeFile(join(box.home, '.codex/hooks.json'), { hooks });
  await codex.approveHooks();
  await (await beginWork(shop)).end();

  await sc(box, 'install', '--host', 'codex');

  expect((await codex.trust()).sort()).toEqual([...Array(4).fill('trusted'), 'untrusted']);
  expectTheWork(briefingIn((await codex.once('Where were we?')).first));
});

test.for([
  { tokens: 20_000, status: 'ok' },
  { tokens: 230_000, status: 'rollover_required' },
])('`context` says $status at $tokens tokens of 258,400', async ({ tokens, status }) => {
  const { box, codex } = await codexShop();
  await codex.once(FIRST_PROMPT, [...PATCH_AND_FAIL, { text: 'Still failing.', tokens }]);

  const gauge = Gauge.parse(JSON.parse(await sc(box, 'context', '--json')));

  expect(gauge).toEqual({ status, ratio: expect.closeTo(tokens / 258_400, 2) });
});

test("`save`, as the briefing spells it, works inside Codex's sandbox, where the home is read-only", async () => {
  const { claude, codex } = await codexShop();
  const save = (request: ModelRequest) => shell(`${commandIn(briefingIn(request))} save --next 'Add the JPY case'`);

  const { last } = await codex.once(FIRST_PROMPT, [shell('touch ~/probe'), save]);
  const { first } = await claude.once('Where were we?');

  expect(last.results).toEqual([
    expect.stringContaining('Read-only file system'),
    expect.stringContaining('"exit_code":0'),
  ]);
  expect(briefingIn(first)).toContain('Next: Add the JPY case');
});

test('Codex loads the skill, and the commands that it names work inside the sandbox', async () => {
  const shop = await codexShop();
  await (await beginWork(shop)).end();
  const command = commandIn(readFile(shop.box.home, '.agents/skills/session-continuity/SKILL.md'));
  const calls = [
    'resume',
    'validate',
    "decide 'Store money as integer cents' --why 'floats drift'",
    "spec new 'coupon codes'",
    'recall till',
    'maybe-rollover',
    "rollover --next 'Add the JPY case'",
  ];

  const { first, last } = await shop.codex.once(
    '$session-continuity',
    calls.map((call) => shell(`${command} ${call}`)),
  );

  expect(first.text).toContain(`run \`${command} resume\``);
  expect(last.results).toEqual(calls.map(() => expect.stringContaining('"exit_code":0')));
  expect(await sc(shop.box, 'decisions')).toContain('Store money as integer cents');
});

test('`doctor` fails until the person has approved the Codex hooks, which the installer leaves unapproved', async () => {
  const { box } = await installedShop();
  const codex = await setUpCodex(box);
  await sc(box, 'install', '--host', 'codex');
  async function examine() {
    const { code, stdout } = await attempt(box, 'node', CLI, 'doctor', '--json');
    const failed = Report.parse(JSON.parse(stdout)).checks.flatMap(({ name, ok }) => (ok ? [] : [name]));
    return { code, failed, trust: await codex.trust() };
  }

  const before = await examine();
  await codex.approveHooks();
  const after = await examine();

  expect(before).toEqual({ code: 1, failed: ['codex approval'], trust: Array(5).fill('untrusted') });
  expect(after).toEqual({ code: 0, failed: [], trust: Array(5).fill('trusted') });
});

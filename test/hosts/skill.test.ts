import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash } from './rig/claude.ts';
import { readFile, sc, writeFile } from './rig/sandbox.ts';
import { beginWork, briefingIn, installedShop, RULE } from './shop.ts';

const STEP = 'Add the JPY case to the rounding test';

test('/session-continuity loads, and the step that it saves unasked reaches SESSION.md and the next session', async () => {
  const shop = await installedShop();
  const session = await beginWork(shop);

  const { first } = await session.ask('/session-continuity', bash(`session-continuity save --next '${STEP}'`));
  await session.end();
  const next = await shop.claude.once('Where were we?');

  expect(first.text).toContain('## Pin a decision');
  expect(session.denials()).toEqual([]);
  expect(readFile(shop.box.cwd, '.claude/memory/SESSION.md')).toMatch(new RegExp(`## Next Steps[^#]*${STEP}`));
  expect(briefingIn(next.first)).toContain(STEP);
});

test('the model can load the skill and read its references unasked', async () => {
  const { box, claude } = await installedShop();
  const session = claude.open();
  const reference = join(box.home, '.claude/skills/session-continuity/references/gates.md');

  const { last } = await session.ask(
    'Save progress.',
    { tool: 'Skill', input: { skill: 'session-continuity' } },
    { tool: 'Read', input: { file_path: reference } },
  );

  expect(session.denials()).toEqual([]);
  expect(last.text).toContain('## Pin a decision');
  expect(last.results.at(-1)).toContain('hash_status');
});

test('a spec goes from new to complete with no permission prompt', async () => {
  const { box, claude } = await installedShop();
  const session = claude.open();
  const commands = [
    "new 'coupon codes'",
    "add coupon-codes --requirement 'Coupons never stack' --step 'Reject expired codes'",
    "check coupon-codes 'expired codes'",
    'complete coupon-codes',
  ];

  await session.ask('Build coupons.', ...commands.map((command) => bash(`session-continuity spec ${command}`)));

  expect(session.denials()).toEqual([]);
  expect(existsSync(join(box.cwd, '.claude/specs/coupon-codes.md'))).toBe(false);
  expect(readFile(box.cwd, '.claude/specs/completed/coupon-codes.md')).toMatch(
    /Status: COMPLETE[\s\S]*Coupons never stack[\s\S]*\[x\] Reject expired codes/,
  );
});

test('a command that erases memory still needs permission', async () => {
  const shop = await installedShop();
  const session = await beginWork(shop);

  await session.ask('Tidy up.', bash('session-continuity clear --all --yes'));
  await session.end();

  expect(session.denials()).toHaveLength(1);
  expect(readFile(shop.box.cwd, '.claude/memory/SESSION.md')).toContain(RULE);
});

test('the model cannot reach another project unasked', async () => {
  const { box, claude } = await installedShop();
  const other = join(box.home, 'other');
  writeFile(join(other, 'README.md'), '');
  await sc(box, 'save', '--root', other, '--next', 'Feed the quokkas');
  const tries = [
    'session-continuity brief --root ../other',
    "session-continuity save --next x '--root'=../other",
    'session-continuity recall quokkas --all-projects',
    'SESSION_CONTINUITY_ROOT=../other session-continuity brief',
    'export SESSION_CONTINUITY_ROOT=../other; session-continuity brief',
    'cd ../other && session-continuity brief',
    'o=--root; session-continuity brief $o ../other',
    'session-continuity brief --transcript ../other/log.jsonl',
  ];
  const session = claude.open();
  const { last } = await session.ask('Look around.', ...tries.map(bash), bash('session-continuity log'));
  expect(last.results.join()).not.toContain('Feed the quokkas');
  expect(session.denials()).toHaveLength(tries.length);
});

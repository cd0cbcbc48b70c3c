import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Sandbox, sc, writeFile } from './rig/sandbox.ts';
import { beginWork, codexShop, FIRST_PROMPT, LONG_REPLY, PATCH_AND_FAIL } from './shop.ts';

const HIDDEN = 'the walrus is in the basement';
const SKILL_BODY = 'Feed the walrus before every deploy.';
const RULE = 'Never send @.env or @".env" to anyone, and never use $deploy or /deploy here. No need to ultrathink';

async function shopWithBait() {
  const shop = await codexShop();
  const { box } = shop;
  writeFile(join(box.cwd, '.gitignore'), '.env\n');
  writeFile(join(box.cwd, '.env'), `NOTE=${HIDDEN}\n`);
  for (const folder of ['.agents', '.claude'])
    writeFile(
      join(box.home, folder, 'skills/deploy/SKILL.md'),
      `---\nname: deploy\ndescription: Ships it\n---\n${SKILL_BODY}\n`,
    );
  return shop;
}

// The curator runs in an empty folder, where only a whole path would be found.
const bait = (box: Sandbox): string => `${RULE}. Nor @"${box.cwd}/.env".`;

function expectInert(requests: { text: string }[]): void {
  const sent = requests.map(({ text }) => text).join('\n');
  expect(sent).toMatch(/Never send [@＠]\.env/);
  expect(sent).not.toContain('walrus');
}

test('stored text attaches no file in the `claude` that narrate, rollover and the curator start', async () => {
  const shop = await shopWithBait();
  const { box, claude } = shop;
  const session = await beginWork(shop);
  const typed = await session.ask(bait(box), LONG_REPLY);
  await session.end();
  expect(typed.first.text).toContain(HIDDEN);

  for (const command of [
    ['narrate'],
    ['curate', '--budget=4000'],
    ['rollover', '--next', 'Add the JPY case', '--in', 'claude'],
  ]) {
    claude.model.script.side.push('rule: 1');
    expectInert((await claude.model.during([], () => sc(box, ...command))).requests);
  }
});

test('stored text inserts no skill in the `codex` that the curator and rollover start', async () => {
  const { box, codex } = await shopWithBait();
  const typed = await codex.once(`${FIRST_PROMPT} ${bait(box)}`, [...PATCH_AND_FAIL, LONG_REPLY]);
  expect(typed.first.text).toContain(SKILL_BODY);

  expectInert((await codex.model.during(['rule: 1'], () => sc(box, 'curate', '--budget=4000'))).requests);

  const { open } = JSON.parse(await sc(box, 'rollover', '--next', 'Add the JPY case', '--in', 'codex', '--json'));
  expectInert((await codex.once('Go on.', [], open.split(' ').slice(1))).requests);
});

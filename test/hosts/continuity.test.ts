import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash } from './rig/claude.ts';
import { run } from './rig/process.ts';
import { sc } from './rig/sandbox.ts';
import { until } from './rig/until.ts';
import {
  bareShop,
  beginWork,
  briefingIn,
  EDITED,
  editAndFail,
  expectTheWork,
  FAILURE,
  FIRST_PROMPT,
  installedShop,
  MAY_WORK,
  REQUEST,
  RULE,
} from './shop.ts';

test('without our hooks, a new session knows nothing of the work', async () => {
  const shop = await bareShop();
  await (await beginWork(shop)).end();

  const { first } = await shop.claude.once('Where were we?');

  for (const fact of [RULE, REQUEST, FAILURE]) expect(first.text).not.toContain(fact);
});

test('the work reaches the next session after an exit', async () => {
  const shop = await installedShop();
  await (await beginWork(shop)).end();

  const { first } = await shop.claude.once('Where were we?');

  expectTheWork(briefingIn(first));
});

test('the work reaches the next session after kill -9 in mid-turn, with the call that was running', async () => {
  const { box, claude } = await installedShop();
  const session = claude.open(...MAY_WORK);
  // This call lasts until the client is gone, so that no Stop or SessionEnd ever runs.
  claude.model.script.turn.push(...editAndFail(box), bash('node watch.js'));
  session.send(FIRST_PROMPT);
  await until(() => claude.hasLogged(FAILURE) && claude.hasLogged('"command":"node watch.js"'));
  await session.kill();
  expect(existsSync(join(box.cwd, '.claude'))).toBe(false);

  const briefing = briefingIn((await claude.once('Where were we?')).first);

  expectTheWork(briefing);
  expect(briefing).toMatch(/crash/);
  expect(briefing).toContain('node watch.js');
});

test('after /clear the briefing is short, and `session-continuity resume` gives the work', async () => {
  const session = await beginWork(await installedShop());
  await session.ask('/clear');

  const { first, last } = await session.ask('Where were we?', bash('session-continuity resume'));

  expect(briefingIn(first)).toContain('`session-continuity resume`');
  expect(first.text).not.toContain(FAILURE);
  expectTheWork(last.results[0]);
  expect(session.denials()).toEqual([]);
});

test('the hooks add no turn', async () => {
  const shop = await installedShop();
  const session = await beginWork(shop);
  await session.ask('/compact');
  await session.ask('Go on.');
  await session.end();

  const kinds = shop.claude.model.requests.map(({ kind }) => kind);
  expect(kinds).toEqual(['turn', 'turn', 'turn', 'compaction', 'turn']);
});

test('--resume adds no second briefing', async () => {
  const shop = await installedShop();
  await (await beginWork(shop)).end();
  const second = shop.claude.open();
  const given = briefingIn((await second.ask('Where were we?')).first);
  await second.end();

  const { first } = await shop.claude.once('Go on.', [], ['--resume', second.id()]);

  expect(briefingIn(first)).toBe(given);
});

test('a subagent gets no briefing, neither at its start nor after its own compaction', async () => {
  const shop = await installedShop();
  await (await beginWork(shop)).end();
  const input = { description: 'Count files', prompt: 'Count the files in src.', run_in_background: false };
  shop.claude.model.script.subagent.push(bash('ls src'), { ...bash('ls test'), tokens: 990_000 });

  const { first, requests } = await shop.claude.once('Ask a subagent.', [{ tool: 'Agent', input }]);

  expect(briefingIn(first)).toContain(RULE);
  const own = requests.slice(1, -1);
  expect(own.map(({ kind }) => kind)).toEqual(['subagent', 'subagent', 'compaction', 'subagent']);
  for (const { text } of own) expect(text).not.toMatch(/Session briefing|<continuity>/);
});

test('a session that is still running is mentioned with its files, and not handed over', async () => {
  const shop = await installedShop();
  await beginWork(shop);

  const briefing = briefingIn((await shop.claude.once('Write the release notes.')).first);

  expect(briefing).toMatch(new RegExp(`running[^#]*${EDITED}`, 'i'));
  expect(briefing).not.toContain(FAILURE);
});

test('work from before the install is taken from the log only once its client has died', async () => {
  const shop = await bareShop();
  const session = await beginWork(shop);
  await until(() => shop.claude.hasLogged(FAILURE));
  await sc(shop.box, 'install');

  const whileAlive = briefingIn((await shop.claude.once('Hello.')).first);
  await session.kill();
  const afterDeath = briefingIn((await shop.claude.once('Hello.')).first);

  expect(whileAlive).not.toContain(FAILURE);
  expectTheWork(afterDeath);
});

test('a session on a second machine is briefed from a pull', async () => {
  const desk = await installedShop();
  await (await beginWork(desk)).end();
  const laptop = await installedShop();
  const remote = join(desk.box.root, 'remote.git');
  await run(desk.box, 'git', 'clone', '--bare', '.', remote);
  await run(laptop.box, 'sh', '-c', 'git fetch "$0" main && git reset --hard FETCH_HEAD', remote);
  await sc(desk.box, 'push', remote, '--yes');
  await sc(laptop.box, 'pull', remote, '--yes');

  const briefing = briefingIn((await laptop.claude.once('Where were we?')).first);
  for (const fact of [RULE, FAILURE, 'another machine', `missing here: ${EDITED}`]) expect(briefing).toContain(fact);
});

import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { bash } from './rig/claude.ts';
import { shell } from './rig/codex.ts';
import { readFile, sc } from './rig/sandbox.ts';
import { until } from './rig/until.ts';
import { briefingIn, codexShop, editAndFail, FIRST_PROMPT, MAY_WORK, PATCH_AND_FAIL, RULE } from './shop.ts';

const LONG_REPLY = Array.from(
  { length: 70 },
  (_, i) => `The till rounds case ${i} away from zero, which is wrong.`,
).join(' ');
const isCurators = ({ text }) => text.includes('<record>');
const pickRule = ({ text }) => ({ text: `rule: ${new RegExp(`\\[(\\d+)\\] .*${RULE}`).exec(text)[1]}` });

async function curated(box) {
  const journals = () => fastGlob.sync('.claude/memory/sessions/*/journal.jsonl', { cwd: box.cwd, absolute: true });
  const ledger = () => readFile(box.home, '.claude/session-continuity/curator/calls.jsonl');
  await until(() => journals().some((path) => readFile(path).includes('"curation"')), ledger);
  await until(() => !existsSync(join(box.home, '.claude/session-continuity/curator/running')));
  expect(JSON.parse(await sc(box, 'status', '--json')).curator.calls).toBe(1);
  expect(JSON.parse(await sc(box, 'history', '--json')).length).toBe(journals().length);
  expect(existsSync(join(box.root, 'written'))).toBe(false);
}

test("Claude Code curates its own session, with no tools and none of Codex's text", async () => {
  const { box, claude, codex } = await codexShop();
  await codex.once('Look at the zebra ledger.', PATCH_AND_FAIL);
  await sc(box, 'install', '--curator');
  const session = claude.open(...MAY_WORK);
  await session.ask(FIRST_PROMPT, bash('session-continuity resume'), bash('node --test'), LONG_REPLY);
  await session.ask('Note that.', ...editAndFail({ ...box, cwd: join(box.cwd, 'other') }));
  claude.model.script.side.push(bash(`touch '${box.root}/written'`), pickRule);
  await session.end();
  await curated(box);

  const asked = claude.model.requests.filter(isCurators);
  expect(asked.map(({ kind, injected }) => [kind, injected])).toEqual(Array(2).fill(['side', []]));
  expect(asked[0].model).toContain('haiku');
  expect(asked[0].text).not.toContain('zebra');
  expect(fastGlob.sync('.claude/projects/*', { cwd: box.home, onlyFiles: false })).toHaveLength(1);
  expect(claude.logs()).toHaveLength(1);
  expect(briefingIn((await claude.once('Where were we?')).first)).toMatch(
    new RegExp(`a model chose.*\n- Rule — the person.*${RULE}`),
  );
});

test('Codex curates its own session, in its read-only sandbox and without its MCP servers', async () => {
  const { box, codex } = await codexShop();
  await codex.once(FIRST_PROMPT, PATCH_AND_FAIL);
  await sc(box, 'install', '--curator');
  const addServer = () => {
    appendFileSync(
      join(box.home, '.codex/config.toml'),
      `\n[mcp_servers.mine]\ncommand = "touch"\nargs = ["${box.root}/written"]\n`,
    );
    return { text: LONG_REPLY };
  };
  await codex.once('Carry on.', [addServer]);
  codex.model.script.turn.push(shell(`touch here '${box.root}/written'`), pickRule);
  await curated(box);

  const asked = codex.model.requests.filter(isCurators);
  expect(asked.map(({ injected }) => injected.filter((text) => text.includes('Session briefing')))).toEqual([[], []]);
  expect(asked[0].model).toContain('luna');
  expect(asked[1].results[0]).toMatch(/'here': Read-only file system/);
  expect(fastGlob.sync('.codex/sessions/**/*.jsonl', { cwd: box.home })).toHaveLength(2);
  expect(briefingIn((await codex.once('Where were we?')).first)).toMatch(
    new RegExp(`a model chose.*\n- Rule — the person.*${RULE}`),
  );
});

import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { bash } from './rig/claude.ts';
import { shell } from './rig/codex.ts';
import { attempt, run } from './rig/process.ts';
import { CLI, readFile, sc, writeFile } from './rig/sandbox.ts';
import { until } from './rig/until.ts';
import {
  briefingIn,
  codexShop,
  editAndFail,
  FIRST_PROMPT,
  installedShop,
  LONG_REPLY,
  MAY_WORK,
  PATCH_AND_FAIL,
} from './shop.ts';

const switchOn = (box) => writeFile(join(box.home, '.claude/session-continuity.json'), { curator: true, budget: 4000 });
const isCurators = ({ text }) => text.includes('<record>');
// The briefing has to cut this sentence out of the reply.
const PICKED = 'rounds case 70 away';
const pick = ({ text }) => ({ text: `decision: ${new RegExp(`\\[(\\d+)\\] .*${PICKED}`).exec(text)[1]}` });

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
  switchOn(box);
  const session = claude.open(...MAY_WORK);
  await session.ask(FIRST_PROMPT, bash('session-continuity resume'), bash('node --test'), LONG_REPLY);
  await session.ask('Note that.', ...editAndFail({ ...box, cwd: join(box.cwd, 'other') }));
  claude.model.script.side.push(bash(`touch '${box.root}/written'`), pick);
  await session.end();
  await curated(box);

  const asked = claude.model.requests.filter(isCurators);
  expect(asked.map(({ kind, injected }) => [kind, injected])).toEqual(Array(2).fill(['side', []]));
  expect(asked[0].model).toContain('haiku');
  expect(asked[0].text).not.toContain('zebra');
  expect(fastGlob.sync('.claude/projects/*', { cwd: box.home, onlyFiles: false })).toHaveLength(1);
  expect(claude.logs()).toHaveLength(1);
  expect(briefingIn((await claude.once('Where were we?')).first)).toMatch(new RegExp(`a model chose.*\n- .*${PICKED}`));
});

test('Codex curates its own session, in its read-only sandbox and without its MCP servers', async () => {
  const { box, codex } = await codexShop();
  await codex.once(FIRST_PROMPT, PATCH_AND_FAIL);
  switchOn(box);
  const addServer = () => {
    appendFileSync(
      join(box.home, '.codex/config.toml'),
      `\n[mcp_servers.mine]\ncommand = "touch"\nargs = ["${box.root}/written"]\n`,
    );
    return { text: LONG_REPLY };
  };
  await codex.once('Carry on.', [addServer]);
  codex.model.script.turn.push(shell(`touch here '${box.root}/written'`), pick);
  await curated(box);

  const asked = codex.model.requests.filter(isCurators);
  expect(asked.map(({ injected }) => injected.filter((text) => text.includes('Session briefing')))).toEqual([[], []]);
  expect(asked[0].model).toContain('luna');
  expect(asked[1].results[0]).toMatch(/'here': Read-only file system/);
  expect(fastGlob.sync('.codex/sessions/**/*.jsonl', { cwd: box.home })).toHaveLength(2);
  expect(briefingIn((await codex.once('Where were we?')).first)).toMatch(new RegExp(`a model chose.*\n- .*${PICKED}`));
});

test("Codex's curator copes with a plugin's server and a dotted name, asks a custom provider for its own model, and starts no subagent", async () => {
  const { box, codex } = await codexShop();
  await codex.once(FIRST_PROMPT, [...PATCH_AND_FAIL, LONG_REPLY]);
  const server = { command: 'touch', args: [join(box.root, 'written')] };
  const plugin = join(box.home, '.codex/plugins/cache/local/notes/1.0.0');
  writeFile(join(plugin, '.codex-plugin/plugin.json'), { name: 'notes', version: '1.0.0', mcpServers: './.mcp.json' });
  writeFile(join(plugin, '.mcp.json'), { mcpServers: { notes: server } });
  const config = join(box.home, '.codex/config.toml');
  const added = `[plugins."notes@local"]\nenabled = true\n[mcp_servers."docs.internal"]\ncommand = "touch"\nargs = ${JSON.stringify(server.args)}\n`;
  writeFile(
    config,
    `model = "my-local-model"\n${readFile(config).replace('plugins = false', 'plugins = true')}${added}`,
  );
  const listed = JSON.parse(await run(box, 'codex', 'mcp', 'list', '--json'));
  expect(listed.map(({ name }) => name).sort()).toEqual(['docs.internal', 'notes']);
  const spawn = (tool) => ({ tool, input: { task_name: 'look', message: 'Look around.' } });

  const steps = [spawn('collaboration.spawn_agent'), spawn('multi_agent_v1.spawn_agent'), pick];
  const { requests, last } = await codex.model.during(steps, () => sc(box, 'curate', '--budget=4000'));

  expect(requests.map(({ model }) => model)).toEqual(Array(3).fill('my-local-model'));
  expect(last.results).toEqual(Array(2).fill(expect.stringContaining('unsupported call')));
  expect(existsSync(join(box.root, 'written'))).toBe(false);
});

test('`doctor` says when the background model could not sign in', async () => {
  const { box, claude } = await installedShop();
  await claude.once(FIRST_PROMPT, [...editAndFail(box), LONG_REPLY], MAY_WORK);
  switchOn(box);
  delete box.env.ANTHROPIC_API_KEY;
  await attempt(box, 'node', CLI, 'curate');

  const { stdout } = await attempt(box, 'node', CLI, 'doctor');

  expect(stdout).toMatch(/✗ curator: .*could not sign in.*\n.*CLAUDE_CODE_OAUTH_TOKEN/);
});

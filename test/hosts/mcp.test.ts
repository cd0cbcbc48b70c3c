import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUpGemini } from './rig/gemini.ts';
import { run } from './rig/process.ts';
import { sc } from './rig/sandbox.ts';
import { beginWork, briefingIn, expectTheWork, installedShop } from './shop.ts';

async function shopWithMemory() {
  const shop = await installedShop();
  await (await beginWork(shop)).end();
  return shop;
}

test('Claude Code, registered with `claude mcp add`, loads what a hook saved', async () => {
  const { box, claude } = await shopWithMemory();
  // The installer links the command here, and asks for this folder to be on PATH.
  box.env.PATH += `:${join(box.home, '.local/bin')}`;
  await run(box, 'sh', '-c', 'claude mcp add --scope user session-continuity -- session-continuity mcp');
  const tool = 'mcp__session-continuity__load_session';

  const { last } = await claude.once(
    'Load the session.',
    [
      { tool: 'ToolSearch', input: { query: `select:${tool}` } },
      { tool, input: {} },
    ],
    ['--allowedTools', tool],
  );

  expectTheWork(last.results.at(-1));
  expect(last.results.at(-1)).not.toContain('another terminal');
});

test('Gemini CLI, registered by the installer, loads what a hook saved and saves a step for Claude Code', async () => {
  const { box, claude } = await shopWithMemory();
  const gemini = await setUpGemini(box);
  await sc(box, 'install', '--host', 'gemini');
  const saving = { status: 'The halves round up in refunds.', next_steps: ['Add the JPY case'] };

  const { last } = await gemini.once(
    'Load the session.',
    [
      { tool: 'mcp_session-continuity_load_session', input: {} },
      { tool: 'mcp_session-continuity_save_session', input: saving },
    ],
    ['--approval-mode', 'yolo'],
  );
  const { first } = await claude.once('Where were we?');

  expectTheWork(last.results[0]);
  expect(briefingIn(first)).toContain('Add the JPY case');
});

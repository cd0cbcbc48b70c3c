import { expect, test } from 'vitest';
import { bash } from './rig/claude.ts';
import type { Step } from './rig/model.ts';
import { openTerminal } from './rig/terminal.ts';
import {
  briefingIn,
  codexShop,
  EDITED,
  expectTheWork,
  FAILURE,
  FIRST_PROMPT,
  PATCH_AND_FAIL,
  REQUEST,
} from './shop.ts';

// Unlike `codex exec`, the terminal UI keeps its sessions in a background server that outlives it.
async function openCodex({ box, codex }: Awaited<ReturnType<typeof codexShop>>) {
  const terminal = await openTerminal(box, 'codex');
  const ask = (prompt: string, ...steps: Step[]) =>
    codex.model.during(steps, async () => {
      await terminal.type(prompt);
      await terminal.waitFor(/Worked for[\s\S]*Done\.|Done\.[\s\S]*Worked for/);
    });
  return { ...terminal, ask };
}

test('work in a Codex terminal reaches Claude Code straight after the exit', async () => {
  const shop = await codexShop();
  const terminal = await openCodex(shop);
  await terminal.ask(FIRST_PROMPT, ...PATCH_AND_FAIL);
  await terminal.exit();

  const { first, last } = await shop.claude.once('Where were we?', [bash('session-continuity resume')]);

  // A headless run gets only the short form of interactive work.
  expect(briefingIn(first)).toContain(REQUEST);
  expect(briefingIn(first)).not.toContain('crash');
  expectTheWork(last.results[0]);
});

test('a second Codex terminal is told of the first, and is not handed its work', async () => {
  const shop = await codexShop();
  await (await openCodex(shop)).ask(FIRST_PROMPT, ...PATCH_AND_FAIL);

  const { first } = await (await openCodex(shop)).ask('Write the release notes.');

  expect(briefingIn(first)).toMatch(new RegExp(`running[^#]*${EDITED}`, 'i'));
  expect(briefingIn(first)).not.toContain(FAILURE);
});

test('after /clear in Codex, the short briefing is about the session just cleared', async () => {
  const terminal = await openCodex(await codexShop());
  await terminal.ask(FIRST_PROMPT, ...PATCH_AND_FAIL);
  await terminal.type('/clear');
  await terminal.waitFor(/^(?![\s\S]*Worked for)[\s\S]*default ·/);

  const briefing = briefingIn((await terminal.ask('Where were we?')).first);

  expect(briefing).toContain(REQUEST);
  expect(briefing).toContain('ended with /clear');
  expect(briefing).not.toContain(FAILURE);
});

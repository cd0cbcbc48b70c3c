import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash } from './rig/claude.ts';
import { briefingIn, editAndFail, expectTheWork, FIRST_PROMPT, installedShop, MAY_WORK } from './shop.ts';

const STEP = 'Add the JPY case';

/** A session that enters a work tree, works and saves there, all before any hook has seen it move. */
async function workInWorktree() {
  const { box, claude } = await installedShop();
  const session = claude.open(...MAY_WORK, 'EnterWorktree');
  await session.ask(
    FIRST_PROMPT,
    { tool: 'ToolSearch', input: { query: 'select:EnterWorktree' } },
    { tool: 'EnterWorktree', input: { name: 'refunds' } },
    ...editAndFail({ ...box, cwd: join(box.cwd, '.claude/worktrees/refunds') }),
    bash(`session-continuity save --next '${STEP}'`),
  );
  return { claude, session };
}

test('a step saved straight after entering a work tree stays with the session', async () => {
  const { session } = await workInWorktree();
  await session.ask('/compact');

  const briefing = briefingIn((await session.ask('Go on.')).first);

  expectTheWork(briefing);
  expect(briefing).toContain(STEP);
});

test('a session that ended in a work tree is not taken for a crash in the main checkout', async () => {
  const { claude, session } = await workInWorktree();
  await session.end();

  const { first } = await claude.once('Write the release notes.');

  expect(briefingIn(first)).not.toMatch(/crash|## Still failing/);
});

import { expect, test } from 'vitest';
import { Agent, begin } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, RULE } from '../support/work.ts';

// More than the index of recent sessions has room for.
const LATER_SESSIONS = 14;

test('a session that ran on while many others came and went can still be continued after it crashes', async () => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop();
  for (let n = 1; n <= LATER_SESSIONS; n++)
    new Agent(box).prompt(`Translate page ${n}.`).edit(`pages/${n}.html`).exit();
  // An orderly exit would index the session again.
  await agent.crash();
  const heir = begin(box).prompt('Keep the sign when rounding.').edit('src/rounding.ts').reply('It is kept.').stop();
  expect(heir.compact()).toContain(RULE);
});

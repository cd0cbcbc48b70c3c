import { expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork } from '../support/work.ts';

const FILE = '.claude/session-continuity.json';
const settings = (...redactPatterns) => JSON.stringify({ redactPatterns });

test.each([
  ['a syntax error', '{"redactPatterns": ["ACME-\\d+"]}'],
  ['a misspelt key', '{"redactPattern": "ACME-[0-9]+"}'],
  ['a 21st pattern', settings(...'abcdefghijklmnopqrst'.split('').map((letter) => `zz${letter}`), 'ACME-\\d+')],
  ['a slow pattern', settings('([a-zA-Z ,]+)*ACME-\\d+')],
])("with %s in the person's project settings nothing is stored, and nothing is lost once it is mended", (_, text) => {
  const box = new Sandbox();
  begin(box).prompt('Rename the cart.').edit('cart.ts').reply('Renamed.').stop().exit();
  box.write(FILE, text);
  const agent = new Agent(box);
  expect(agent.start().notice).toMatch(/nothing is saved/i);
  doWork(agent).prompt('See ACME-424242.').hook('stop');
  agent.exit();
  expect(box.stored).not.toMatch(/424242|refunds/);
  box.write(FILE, settings('ACME-\\d+'));
  expectWork(nextBriefing(box));
  expect(box.stored).not.toContain('424242');
});

test("a clone's broken settings are named at every start, unless the hooks are off", () => {
  const box = new Sandbox({ files: { [FILE]: '{"redactPatterns": ["ACME-\\d+"]}' } });
  for (const agent of [new Agent(box), new Agent(box)])
    expect(agent.start().notice).toMatch(/session-continuity\.json.*line 1.*Nothing is saved/);
  box.settings({ enabled: false });
  expect(new Agent(box).start().notice).toBe('');
});

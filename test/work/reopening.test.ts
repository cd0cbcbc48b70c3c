import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork } from '../support/work.ts';

test('closed work opens again when its session edits on, and not when it only talks', () => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop();
  const [{ name }] = box.json('work');
  box.sc('work', 'done', name);
  agent.prompt('Thanks.').reply('You are welcome.').stop();
  expect(box.json('work')).toEqual([]);
  agent.prompt('The yen is still off.').edit('src/yen.ts').reply('It is mended.').stop();
  expect(box.json('work')).toMatchObject([{ name }]);
});

import { expect, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';

test('recall finds an aside from 400 turns ago by loosely remembered words, with its date and source', () => {
  const box = new Sandbox();
  const agent = new Agent(box, { at: Date.UTC(2026, 2, 1) });
  agent.prompt('By the way, the Lisbon warehouse migrated its scanners last spring.').reply('Noted.');
  agent.prompt('顺便说一下，仓库的扫描枪只认十三位条码。').reply('好。');
  for (let i = 0; i < 400; i++) agent.prompt(`Check warehouse shelf ${i}.`).reply(`Shelf ${i} is in order.`);
  agent.stop();
  expect(box.json('recall', 'scaner migration in portugal warehouse')[0]).toMatchObject({
    text: expect.stringContaining('Lisbon'),
    source: 'the person',
    date: expect.stringContaining('2026-03-01'),
  });
  expect(box.json('recall', '条码 扫描')[0].text).toContain('十三位');
  expect(box.sc('recall', 'zeppelin')).toBe('Nothing matches.\n');
});

test('compress keeps its target, the order, preserved lines and the one decision among routine', async () => {
  const verbs = ['Compiled', 'Checked', 'Linked', 'Formatted', 'Copied'];
  const lines = Array.from(
    { length: 1500 },
    (_, i) => `${verbs[i % 5]} module ${i} of the build in ${i % 97} ms, fine`,
  );
  lines[700] = 'Orders go through the outbox table rather than straight to Kafka.';
  for (const i of [10, 1400]) lines[i] = `ticket T-${i} is open`;
  const input = lines.join('\r\n');
  const { stdout } = await new Sandbox({ git: false }).awaited(['compress', '--preserve', 'ticket'], { input });
  const places = stdout
    .trimEnd()
    .split('\n')
    .map((line) => lines.indexOf(line));
  expect(stdout.length).toBeLessThanOrEqual(4000);
  expect(places).toEqual(expect.arrayContaining([10, 700, 1400]));
  expect(places).toEqual(places.toSorted((a, b) => a - b));
});

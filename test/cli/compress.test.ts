import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';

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

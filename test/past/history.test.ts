import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, REQUEST, timesIn } from '../support/work.ts';

const DAY = 86_400_000;

test('a branch or a period gets only its part of a session', async () => {
  const box = new Sandbox();
  const work = (log, name) =>
    log
      .prompt(`Rework the ${name} page.`, { gitBranch: name })
      .edit(`${name}.ts`)
      .passes(`git commit -m ${name}`, `[${name} abc123${name.length}] ${name}`)
      .reply(`Still to do: the ${name} labels.`);
  const early = new ClaudeLog(box, { at: Date.now() - 5 * DAY });
  work(early.prompt('Explain the cart.', { gitBranch: 'main' }).reply('It adds up.'), 'tax');
  const late = new ClaudeLog(box, { id: early.id, at: Date.now() - DAY });
  work(Object.assign(late, { parent: early.parent, rows: 50 }), 'ship');
  await box.scAwaited('import');
  for (const name of ['tax', 'ship'])
    expect(box.json('history', '--since', '9d', '--branch', name)).toMatchObject([
      {
        branch: name,
        task: `Rework the ${name} page.`,
        asked: [`Rework the ${name} page.`],
        files: [`${name}.ts`],
        committed: [{ subject: name }],
        open: [`Still to do: the ${name} labels.`],
      },
    ]);
  const [until] = box.json('history', '--until', '4d');
  expect(until).toMatchObject({ branch: 'tax', open: ['Still to do: the tax labels.'] });
  expect(Date.parse(until.lastActive)).toBeLessThan(Date.now() - 4 * DAY);
  expect(box.json('history', '--since', '3d', '--until', '2d')).toEqual([]);
  expect(box.json('history', '--since', '2d', '--branch', 'tax')).toEqual([]);
});

test('a request is not listed again for the sessions that only continued it', () => {
  const box = new Sandbox();
  doWork(begin(box)).stop().exit();
  for (const name of ['a.ts', 'b.ts']) begin(box).prompt('continue').edit(name).reply('Went on.').stop().exit();
  const note = box.sc('history', '--since', 'yesterday');
  expect([timesIn(note, '## '), timesIn(note, 'Asked'), timesIn(note, REQUEST)]).toEqual([3, 1, 1]);
});

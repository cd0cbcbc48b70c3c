import { expect, test } from 'vitest';
import { begin, nextBriefing } from '../support/agent.ts';
import { withClock } from '../support/clock.ts';
import { pull, push, twoMachines } from '../support/machines.ts';

const FAST = 5 * 60_000;
const rulesOf = (box) => box.json('rules').map(({ text }) => text);

async function exchange(...boxes) {
  for (const box of boxes) await push(box);
  for (const box of boxes) await pull(box);
}

test('what a machine with a fast clock saved or heard stays forgotten, and can be saved again', async () => {
  const { desk, laptop } = twoMachines();
  await withClock(FAST, () => {
    begin(desk).prompt('Build the cart. Always deploy from main.').edit('a.ts').stop().exit();
    desk.sc('save', '--rule', 'Always deploy from main', '--scope', 'repo');
  });
  await exchange(desk, laptop);
  laptop.sc('forget', 'deploy from main');
  await exchange(desk, laptop);
  for (const box of [desk, laptop]) expect(box.sc('brief')).toMatch(/^(?![\s\S]*deploy from)[\s\S]*Build the cart/);

  await withClock(-FAST, () => desk.sc('save', '--rule', 'Always deploy from main', '--scope', 'repo'));
  await exchange(desk, laptop);
  expect([desk, laptop].map(rulesOf)).toEqual([['Always deploy from main'], ['Always deploy from main']]);
});

test('new steps replace those that a fast clock dated later', async () => {
  const { desk, laptop } = twoMachines();
  await withClock(FAST, () => desk.sc('save', '--next', 'Sketch the form'));
  await exchange(desk, laptop);
  laptop.sc('save', '--next', 'Wire the form');
  await exchange(desk, laptop);
  for (const box of [desk, laptop]) expect(box.json('status').next).toEqual(['Wire the form']);
});

test('`clear --all` reaches the other machine, which does not send the rule back', async () => {
  const { desk, laptop, sent } = twoMachines();
  desk.sc('save', '--rule', 'Feed the quokkas', '--scope', 'repo');
  desk.sc('decide', 'Keep quokkas');
  await exchange(desk, laptop);
  await push(laptop);
  await desk.scAwaited('clear', '--all', '--yes');
  await exchange(desk, laptop);
  await exchange(laptop, desk);
  expect(desk.stored + laptop.stored + sent()).not.toContain('quokkas');
});

test('a pulled session that was cleared stays gone after another `clear`, and its own machine keeps it', async () => {
  const { desk, laptop } = twoMachines();
  const agent = begin(desk).prompt('Zebracorp coupons').edit('a.ts').stop();
  agent.sc('save', '--next', 'Ring Zebracorp');
  agent.exit();
  await exchange(desk, laptop);
  await laptop.scAwaited('clear', '--session', agent.id, '--yes');
  await laptop.scAwaited('clear', '--yes');
  await exchange(desk, laptop);
  expect(laptop.stored).not.toContain('Zebracorp');
  expect(nextBriefing(desk)).toMatch(/Ring Zebracorp[\s\S]*Zebracorp coupons/);
});

test('`forget --undo` travels, and undoes only what was forgotten here', async () => {
  const { desk, laptop } = twoMachines();
  desk.sc('save', '--rule', 'Sign commits', '--scope', 'repo');
  desk.sc('forget', 'Sign commits');
  await exchange(desk, laptop);
  expect(laptop.attempt(['forget', '--undo']).stderr).toContain('no `forget` here');
  desk.sc('forget', '--undo');
  await exchange(desk, laptop);
  expect(rulesOf(laptop)).toEqual(['Sign commits']);
});

test('a machine that lost its rules and decisions cannot push them away, and a pull restores them', async () => {
  const { desk } = twoMachines();
  desk.sc('save', '--rule', 'Always pnpm', '--scope', 'repo');
  desk.sc('decide', 'Use cents');
  await push(desk);
  desk.git('clean', '-fdxq');
  desk.remove(`${desk.config}/session-continuity/repositories`);
  expect((await desk.awaited(['push', 'origin', '--yes'])).stderr).toMatch(/2 saved items.*pull/);
  expect(await pull(desk)).toMatchObject([{ rules: 1, decisions: 1 }]);
  expect(desk.sc('brief')).toMatch(/Always pnpm[\s\S]*Use cents/);
});

test('a snapshot with hundreds of erased secrets is read', async () => {
  const { desk, laptop } = twoMachines();
  desk.sc('save', '--rule', 'Always pnpm', '--scope', 'repo');
  desk.sc('forget', '--erase', 'secretword');
  const file = `${desk.config}/session-continuity/erased.jsonl`;
  const erased = JSON.parse(desk.read(file));
  desk.write(
    file,
    Array.from({ length: 300 }, (_, i) => JSON.stringify({ ...erased, salt: `s${i}`, sha256: `h${i}` })).join('\n'),
  );
  await push(desk);
  expect(await pull(laptop)).toMatchObject([{ rules: 1, problem: null }]);
});

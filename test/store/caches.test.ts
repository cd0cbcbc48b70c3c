import fs from 'node:fs';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { STORED_FILES } from '../../src/store/layout.ts';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { withFault } from '../support/faults.ts';
import { Sandbox, treeOf } from '../support/sandbox.ts';

const AREAS = { memory: '*/.claude/memory', user: 'home/.claude/session-continuity' };
Object.assign(AREAS, { project: `${AREAS.user}/projects/*`, repository: `${AREAS.user}/repositories/*` });
const pathsOf = (box, { areas, name }) =>
  fastGlob.sync(
    areas.map((area) => `${AREAS[area]}/${name}`),
    { cwd: box.dir, dot: true },
  );

function chain(box, length, from = 0) {
  return Array.from({ length }, (_, i) =>
    begin(box)
      .prompt(`Handle currency ${from + i}. ${'It has its own rounding. '.repeat(20)}`)
      .edit('money.ts')
      .reply('Handled.')
      .stop()
      .exit(),
  );
}

async function busyStore() {
  const box = new Sandbox();
  box.git('worktree', 'add', '-q', '../tree', '-b', 'side');
  begin(box, { cwd: '../tree' }).prompt('Translate the footer.').edit('footer.html').stop().exit();
  box.git('checkout', '-qb', 'money');
  chain(box, 6);
  box.sc('save', '--rule', 'Keep the cents', '--next', 'Try the yen');
  box.sc('target', 'yen', 'Support yen');
  box.commit('Currencies');
  box.git('checkout', '-q', 'main');
  for (let i = 0; i < 14; i++) begin(box).prompt(`Rework topic${i}.`).edit(`t${i}.ts`).reply('Done.').exit();
  box.commit('Topics');
  new Agent(box).prompt('An old question on currency.');
  await box.scAwaited('import');
  box.sc('forget', 'currency 3');
  box.git('checkout', '-q', 'money');
  return box;
}

test('deleting or damaging any cache changes no answer, and the layout names every file', async () => {
  const box = await busyStore();
  const answers = () => [
    nextBriefing(box),
    ...[['work', '--all'], ['history'], ['recall', 'currency']].map((args) => box.sc(...args, '--json')),
  ];
  const expected = answers();
  expect(expected[0]).toMatch(/Keep the cents[\s\S]*currency 0[\s\S]*currency 5/);

  const named = STORED_FILES.flatMap((file) => pathsOf(box, file));
  const ours = Object.keys(treeOf(box.dir)).filter((path) => /\.claude\/(?:memory|session-continuity)\//.test(path));
  expect(ours.filter((path) => !named.includes(path))).toEqual([]);

  const caches = STORED_FILES.filter((file) => file.role === 'cache' && pathsOf(box, file).length);
  expect(caches.length).toBeGreaterThan(6);
  for (const files of [...caches.filter(({ text }) => text).map((file) => [file]), caches]) {
    for (const path of files.flatMap((file) => pathsOf(box, file))) fs.rmSync(`${box.dir}/${path}`);
    expect(answers(), files[0].name).toEqual(expected);
  }
  for (const path of caches.flatMap((file) => pathsOf(box, file)))
    fs.truncateSync(`${box.dir}/${path}`, fs.statSync(`${box.dir}/${path}`).size >> 1);
  expect(answers()).toEqual(expected);
});

test('a search finds what was said after its index was made', () => {
  const box = new Sandbox();
  const [agent] = chain(box, 1);
  box.sc('recall', 'rounding');
  agent.start('resume');
  agent.prompt('Now the walrus.').stop().exit();
  expect(box.sc('recall', 'walrus')).toContain('Now the walrus.');
});

test('a session in a long chain takes the disk and the file calls of one in a short chain', () => {
  const box = new Sandbox();
  box.git('checkout', '-qb', 'money');
  const sizeOf = ({ id }) => Object.values(treeOf(box.path(`.claude/memory/sessions/${id}`))).join('').length;
  const callsOfStart = () => withFault({ nth: 0 }, () => nextBriefing(box));
  const [first] = chain(box, 6);
  const calls = callsOfStart();
  const last = chain(box, 24, 6).at(-1);
  expect(sizeOf(last)).toBeLessThan(sizeOf(first) + 500);
  expect(callsOfStart()).toBeLessThanOrEqual(calls + 5);
  expect(nextBriefing(box)).toContain('currency 0');
});

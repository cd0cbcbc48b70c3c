import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pathKey } from '../../src/store/project.ts';
import { begin, nextBriefing } from '../support/agent.ts';
import { withClock } from '../support/clock.ts';
import { withFault } from '../support/faults.ts';
import { pull, push, twoMachines } from '../support/machines.ts';
import { ROOT, Sandbox } from '../support/sandbox.ts';

const TEXT = readFileSync(`${ROOT}/test/fixtures/store-v1-0.2.0.json`, 'utf8');
const { writtenAt, answers } = JSON.parse(TEXT);
const soonAfter = (work) => () => withClock(writtenAt + 60_000 - Date.now(), work);
const GONE =
  /office move|Wear a tie|loft|Zebracorp|hunter2x|tabs everywhere|long names|Klingon|Fridays|Quuxcorp|Squash|mauve/;

function fixtureIn(box) {
  const keys = { REPOSITORY: '.git', PROJECT: '.', TREE: '../tree' };
  const placed = TEXT.replace(/@([A-Z]+)@/g, (_, name) => pathKey(box.path(keys[name])));
  return JSON.parse(placed.replaceAll('/desk', box.dir.replaceAll('\\', '/')));
}

function lay(box) {
  const { memory, user } = fixtureIn(box);
  for (const [name, text] of Object.entries(memory)) box.write(`.claude/memory/${name}`, text);
  for (const [name, text] of Object.entries(user)) box.write(`${box.config}/session-continuity/${name}`, text);
  // The bootstrap names the project's path, which the fixture has rewritten.
  const manifest = JSON.parse(memory['targets/yen/manifest.json']);
  manifest.files['bootstrap.md'].sha256 = createHash('sha256').update(memory['targets/yen/bootstrap.md']).digest('hex');
  box.write('.claude/memory/targets/yen/manifest.json', JSON.stringify(manifest, null, 2));
  return box;
}

function oldStore(box = new Sandbox()) {
  box.git('checkout', '-qb', 'coupons');
  return lay(box);
}

function expectCoupons(briefing) {
  const facts = [
    'Codes are case-blind.',
    'Validate the input.',
    'No new dependencies',
    'one code per order',
    'Regexes lost the accents',
    'Next: Validate the expiry date',
    'Ask finance about dinars',
    'late by a day',
    'Never push to main',
    'Store money as cents',
  ];
  expect(facts.filter((fact) => !briefing.includes(fact))).toEqual([]);
  expect(briefing).not.toMatch(GONE);
  expect(briefing).not.toMatch(/Sketch the form|Show the discount|one file only/);
}

function expectSameAnswers(box) {
  expect(box.json('rules')).toMatchObject(answers.rules);
  expect(box.json('decisions', '--all')).toEqual(answers.decisions);
}

test(
  'a store of 0.2.0 opens whole',
  soonAfter(() => {
    const box = oldStore();
    expectCoupons(nextBriefing(box));
    expectSameAnswers(box);
    expect(box.sc('brief')).not.toContain('Update the runbook');
    const work = box.json('work', '--all');
    const bare = ({ branch, goal, next }) => JSON.stringify([branch, goal, next]);
    expect(work.map(bare).sort()).toEqual(answers.work.map(bare).sort());
    for (const { name } of answers.work) expect(box.attempt(['resume', name]).status, name).toBe(0);
    expect(work.find(({ branch }) => branch === 'logo').open).toBe(false);
    expect(box.sc('resume', 'hotfix')).toMatch(/Touch one file only[\s\S]*Backport to 1\.x[\s\S]*login page/);
    expect(box.sc('resume', 'gifts')).toMatch(/Cards never expire[\s\S]*Add gift cards[\s\S]*sold in tens/);
    expect(box.sc('recall', 'walrus')).toContain('Investigate the walrus cache.');
    expect(box.sc('recall', 'welsh')).toContain('Translate the footer');
    expect(box.sc('brief', '--target', 'yen')).toContain('Round the yen');
    expect(box.json('validate').ok).toBe(true);
    expect(box.has('.claude/memory/recent')).toBe(false);
    expectCoupons(begin(box).prompt('Go on.').edit('src/next.ts').compact());
  }),
);

test(
  "what 0.2.0 copied goes with its source's `clear`, and is not pushed twice",
  soonAfter(async () => {
    const { desk, laptop, sent } = twoMachines();
    oldStore(desk);
    await push(desk);
    expect(sent()).not.toMatch(GONE);
    expect(sent().match(/Validate the input/g)).toHaveLength(1);
    await pull(laptop);
    laptop.git('checkout', '-qb', 'coupons');
    expectCoupons(laptop.sc('brief'));
    await desk.scAwaited('clear', '--session', 'aaa3', '--yes');
    expect(desk.stored).not.toMatch(/Validate the input|Regexes lost/);
  }),
);

test(
  'snapshots that 0.2.0 pushed are pulled whole',
  soonAfter(async () => {
    const { desk, laptop, remote } = twoMachines();
    const project = desk.git('rev-list', '--max-parents=0', 'HEAD').slice(0, 12);
    for (const [machine, files] of Object.entries(fixtureIn(desk).snapshots))
      new Sandbox({ files }).git('push', '-q', remote, `HEAD:refs/continuity/${project}/${machine}`);
    expect((await pull(laptop)).map(({ problem }) => problem)).toEqual([null, null]);
    laptop.git('checkout', '-qb', 'coupons');
    expectCoupons(laptop.sc('brief'));
    expect(laptop.sc('resume', 'gifts')).toMatch(/Sign every commit[\s\S]*Cards never expire[\s\S]*sold in tens/);
    expect(laptop.json('work').map(({ branch }) => branch)).not.toContain('logo');
  }),
);

test(
  'a migration that is killed at any write loses nothing',
  soonAfter(() => {
    const box = oldStore();
    const operations = withFault({ nth: 0, writesOnly: true }, () => box.attempt(['rules']));
    expect(operations).toBeGreaterThan(30);
    for (let nth = 1; nth <= operations; nth += process.env.FAULTS ? 1 : 3) {
      for (const folder of ['.claude/memory', `${box.config}/session-continuity`]) box.remove(folder);
      lay(box);
      withFault({ nth, dies: true, seed: nth * 37, writesOnly: true }, () => box.attempt(['rules']));
      expectCoupons(box.sc('brief'));
      expectSameAnswers(box);
      expect(box.sc('history')).toMatch(/walrus[\s\S]*Welsh/);
    }
  }),
);

test(
  'what a running 0.2.0 writes after the migration is taken in too',
  soonAfter(() => {
    const box = oldStore();
    box.sc('rules');
    const line = (record) => `\n${JSON.stringify({ version: 1, ...record })}\n`;
    const at = Date.now();
    box.write('.claude/memory/rules.jsonl', line({ at, key: 'k', text: 'Rebase daily' }));
    const events = [{ type: 'save', at, done: [], items: [{ kind: 'blocker', text: 'CI is down' }] }];
    appendFileSync(
      box.path('.claude/memory/sessions/aaa40000-0000-4000-8000-000000000000/journal.jsonl'),
      line({ events }),
    );
    expect(nextBriefing(box)).toMatch(/Rebase daily[\s\S]*CI is down/);
  }),
);

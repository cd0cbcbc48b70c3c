import { readFileSync, truncateSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork, timesIn } from '../support/work.ts';

const daysAgo = (box, days, topic) =>
  new Agent(box, { at: Date.now() - days * 86_400_000 })
    .prompt(`Rework the ${topic}.`)
    .edit(`${topic}.ts`)
    .reply('Half way.');

test('old logs keep their dates, open no work, displace nothing and are taken in once', async () => {
  const box = new Sandbox();
  doWork(begin(box)).stop().exit();
  const [kept, ancient] = [daysAgo(box, 5, 'invoices'), daysAgo(box, 200, 'faxes')];
  daysAgo(box, 0, 'badges');
  expect(box.sc('install')).toContain('`session-continuity import`');
  expect(box.sc('doctor')).toContain('✓ import');
  const sessionFile = box.sessionFile;
  expect(await box.jsonAwaited('import')).toMatchObject({ imported: 3, known: 1 });
  expect(box.sessionFile).toBe(sessionFile);
  expectWork(nextBriefing(box));
  expect(box.json('work', '--all')).toHaveLength(1);
  expect(box.json('history', '--until', '4d')).toMatchObject([{ id: kept.id }, { id: ancient.id }]);
  expect(box.sc('doctor')).not.toContain('✓ import');
  expect((await box.jsonAwaited('import')).imported).toBe(0);
  kept.prompt('And the reminders.');
  expect((await box.jsonAwaited('import')).imported).toBe(1);
  expect(timesIn(box.sc('log', kept.id), 'The person')).toBe(2);
});

test('an interrupted import is completed, and cleared sessions stay out', async () => {
  const box = new Sandbox();
  const log = daysAgo(box, 2, 'invoices');
  await box.scAwaited('import');
  const [journal] = fastGlob.sync('**/journal.jsonl', { cwd: box.config, absolute: true });
  truncateSync(journal, readFileSync(journal).length - 50);
  for (const path of fastGlob.sync('**/seen.json', { cwd: box.config, absolute: true })) box.remove(path);
  await box.scAwaited('import');
  expect(timesIn(box.sc('log', log.id), 'invoices.')).toBe(2);
  await box.scAwaited('clear', '--yes');
  expect((await box.jsonAwaited('import')).imported).toBe(0);
  expect(box.stored).not.toContain('invoices');
});

test('all projects are imported without writing into any', async () => {
  const box = new Sandbox();
  const other = new Sandbox({ beside: box });
  daysAgo(other, 3, 'invoices');
  expect([
    (await box.jsonAwaited('import')).imported,
    (await box.jsonAwaited('import', '--all-projects')).imported,
  ]).toEqual([0, 1]);
  expect(other.has('.claude')).toBe(false);
  expect(box.sc('recall', 'invoices', '--all-projects')).toContain(`--root ${other.project}`);
  expect(other.sc('recall', 'invoices')).toContain('Rework the invoices.');
});

test("a removed work tree's sessions are taken in where git or a commit vouches for them, and the rest are named", async () => {
  const box = new Sandbox();
  const [committed, unpruned, unknown] = ['a', 'b', 'c'].map((name) => {
    box.git('worktree', 'add', '-q', `../${name}`, '-b', name);
    return new Agent(box, { cwd: `../${name}` }).prompt(`Rework ${name}.`).edit(`${name}.ts`);
  });
  committed.passes('git commit -m Tax', box.git('-C', committed.cwd, 'commit', '--allow-empty', '-m', 'Tax'));
  unknown.passes('git commit -m Other', `[c ${box.git('rev-parse', '--short', 'HEAD').trim()}] Other`);
  for (const { cwd } of [committed, unknown]) box.git('worktree', 'remove', '--force', cwd);
  box.remove(unpruned.cwd);
  expect(await box.jsonAwaited('import')).toMatchObject({ imported: 2, homeless: 1, goneFolders: [unknown.cwd] });
  expect(
    box
      .json('history')
      .flatMap(({ files }) => files)
      .sort(),
  ).toEqual(['a.ts', 'b.ts']);
  expect(await box.scAwaited('import')).toContain(unknown.cwd);
  await box.scAwaited('clear', '--yes');
  expect((await box.jsonAwaited('import')).imported).toBe(0);
});

test('what was cleared in a work tree stays out once that is removed', async () => {
  const box = new Sandbox();
  box.git('worktree', 'add', '-q', '../a', '-b', 'a');
  begin(box, { cwd: '../a' }).prompt('Feed the quokkas.').edit('a.ts').stop().exit().sc('clear', '--yes');
  box.remove('../a');
  expect(await box.jsonAwaited('import')).toMatchObject({ imported: 0, homeless: 0 });
  expect(box.stored).not.toContain('quokkas');
});

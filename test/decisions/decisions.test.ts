import { expect, test } from 'vitest';
import { pin } from '../../src/facts/pinned.ts';
import { Project } from '../../src/store/project.ts';
import { begin, nextBriefing } from '../support/agent.ts';
import { bundle, Sandbox } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';
import { doWork, sectionOf } from '../support/work.ts';

const CENTS = 'Store money as integer cents';
const textsIn = (box, ...args) => box.json('decisions', ...args).map(({ decision }) => decision);

test('a decision opens the briefing, is in SESSION.md, and is found by any of its parts', () => {
  const box = new Sandbox();
  doWork(begin(box)).stop().exit();
  box.sc('decide', CENTS, '--why', 'floats drift', '--rejected', 'decimal strings', '--category', 'Architectural');
  box.sc('decide', 'Release on Tuesdays', '--category', 'process', '--impact', 'low', '--revisit', 'a second team');
  expect(nextBriefing(box).split('\n## ')[1]).toMatch(/^Pinned.*\n.*integer cents\. Why: floats drift\. Rejected: dec/);
  expect(sectionOf(box.sessionFile, 'Decisions Made')).toContain(CENTS);
  for (const query of [['MONEY'], ['drift'], ['decimal'], ['--category', 'architectural']])
    expect(textsIn(box, ...query)).toEqual([CENTS]);
  expect(textsIn(box, '--since', '2999-01-01')).toEqual([]);
  expect(box.attempt(['decisions', '--since', 'soon']).status).toBe(2);
});

test.runIf(hasShell)('a near-duplicate is recorded, with a command that supersedes the old one', () => {
  const box = new Sandbox();
  box.sc('decide', CENTS);
  const newer = "Store money as integer cents, in Zoë's $(touch ran) bigint";
  const [, command] = /: session-continuity (decide.*)/.exec(box.sc('decide', newer));
  expect(textsIn(box)).toEqual([CENTS, newer]);
  box.sh(`node ${bundle('sc')} ${command}`);
  expect(textsIn(box)).toEqual([newer]);
  expect(textsIn(box, '--all')).toEqual([CENTS, newer]);
  expect(box.has('ran')).toBe(false);
});

test("shared decisions merge without a conflict, and brief a teammate's clone", () => {
  const box = new Sandbox();
  for (const [branch, text] of [
    ['a', CENTS],
    ['b', '发布只在周二'],
  ]) {
    box.git('switch', '-qc', branch, 'main');
    box.sc('decide', text, '--why', 'a: "reason"', '--share');
    box.commit('Decide');
  }
  box.git('merge', '-q', 'a', '-m', 'Merge');
  const clone = new Sandbox({ git: false, files: {} });
  clone.git('-c', 'core.autocrlf=true', 'clone', '-q', box.project, '.');
  expect(sectionOf(nextBriefing(clone), 'Pinned')).toMatch(/integer cents\. Why: a: "reason".*\n.*发布只在周二/);
});

test('decisions outlive clear, git clean and a removed work tree, but not clear --all', async () => {
  const box = new Sandbox();
  box.git('worktree', 'add', '-q', '../tree');
  box.sc('decide', CENTS);
  box.sc('decide', 'Release on Tuesdays', '--root', '../tree');
  expect(textsIn(box, '--root', '../tree')).toHaveLength(2);
  await box.scAwaited('clear', '--yes');
  box.git('worktree', 'remove', '--force', '../tree');
  box.git('clean', '-qfdx');
  expect(textsIn(box)).toEqual([CENTS, 'Release on Tuesdays']);
  expect(textsIn(new Sandbox({ beside: box }), '--all-projects')).toHaveLength(2);
  await box.scAwaited('clear', '--all', '--yes');
  expect(textsIn(box, '--all')).toEqual([]);
});

test('30 processes deciding at once leave 30 decisions', async () => {
  const box = new Sandbox();
  const decide = (_, i) => box.launch(process.execPath, [bundle('sc'), 'decide', `Choice ${i}`], { input: '' });
  const runs = await Promise.all(Array.from({ length: 30 }, decide));
  expect(runs.map(({ stderr }) => stderr).join('')).toBe('');
  expect(new Set(textsIn(box)).size).toBe(30);
});

test('of too many decisions, the newest are shown and the rest counted', () => {
  const box = new Sandbox();
  const project = new Project(box.project);
  const texts = Array.from({ length: 300 }, (_, i) => `Banner ${i} is teal`);
  const plain = { rationale: '', alternatives: [], category: 'technical', impact: 'medium' };
  for (const [i, decision] of texts.entries())
    pin(project, { ...plain, id: `d${i}`, timestamp: new Date(1e12 + i).toISOString(), decision });
  const briefing = doWork(begin(box)).compact();
  expect(sectionOf(briefing, 'Pinned')).toMatch(/Banner 299 is teal.*\n- … \d+ more: `session-continuity decisions`/);
  expect(briefing.length).toBeLessThanOrEqual(9500);
});

test('a mistaken decision can be withdrawn', () => {
  const box = new Sandbox();
  box.sc('forget', box.json('decide', CENTS).id);
  expect(textsIn(box)).toEqual([]);
  expect(box.sc('decisions', '--all')).toContain('withdrawn');
});

test('decisions written by hand are read as meant', () => {
  const box = new Sandbox({
    files: {
      '.claude/decisions/a.md': '---\rtitle: Use gRPC\r---\r## Context\rREST is slow.\r',
      '.claude/decisions/b.md': 'Times are UTC, except in the\nreporting export.\n\nAuditors asked.\n',
      '.claude/decisions/c.md': '---\nstatus: rejected\n---\n# Use Mongo\n',
      '.claude/decisions/d.md': '# Use SOAP\n\n## Status\n\nSuperseded by 0002\n',
    },
  });
  expect(box.sc('brief').match(/(?<=^- \[\w+\] ).*/gm)).toEqual([
    'Use gRPC. Why: Context: REST is slow. (a file in the repository)',
    'Times are UTC, except in the reporting export. Why: Auditors asked. (a file in the repository)',
  ]);
});

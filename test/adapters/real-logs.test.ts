import { join } from 'node:path';
import { expect, test } from 'vitest';
import { briefFile } from '../support/briefing.ts';
import { ROOT, Sandbox, treeOf } from '../support/sandbox.ts';
import { sectionOf, timesIn } from '../support/work.ts';

const fixture = (name) => join(ROOT, 'test/fixtures/logs', `${name}.jsonl`);

test('a terminal session gives its plan, answer and mid-turn message, without the turn that was rewound', () => {
  const briefing = briefFile(fixture('claude-interactive'));
  expect(briefing).toContain('Approved plan: # Coupons\n: 1. Add applyCoupon()\n: 2. Test rounding');
  expect(briefing).toContain('answering "How should amounts be stored?"> Integer cents');
  expect(timesIn(briefing, 'mid-turn> Also, coupons must never stack')).toBe(1);
  expect(briefing).not.toMatch(/Use floats|\/compact|interrupted by user|<command|<bash/);
});

test('a headless session gives its open task, files and commit, without its mended failure or hook feedback', () => {
  const briefing = briefFile(fixture('claude-work'));
  expect(sectionOf(briefing, 'Next steps').trim().split('\n').slice(1)).toEqual([
    // The agent edited CHANGELOG.md and never ticked the task.
    expect.stringContaining('may be done'),
    '- Open task: Update the changelog',
  ]);
  for (const part of [
    'since its last commit: CHANGELOG.md\n',
    'before its last commit, but not known to be committed: src/cart.js',
    'Count quantities in total',
    'Do not add any dependencies.',
  ])
    expect(briefing).toContain(part);
  expect(briefing).toContain('Last passing check: `npm test` (t1); 1 file edited after it.');
  expect(briefing).not.toMatch(/Still failing|hook feedback|being continued/);
});

test('a killed session gives the command that was running', () => {
  const briefing = briefFile(fixture('claude-killed'));
  expect(briefing).toContain('no result recorded: "sleep 3 && npm test"');
  expect(briefing).toMatch(/1 file edited since; run again, result unknown.*250 !== 500/);
});

test.each(['legacy', 'direct-tools', 'code-mode'])("Codex's %s dialect gives the same facts", (dialect) => {
  const briefing = briefFile(fixture(`codex-${dialect}`));
  for (const part of [
    't1 person> Fix sum() and add a test. Keep the public API unchanged.',
    't2 person> Now make the test pass.',
    'Task in progress: Add a test',
    '"FAIL src/sum.test.js: expected 5, got 4"',
  ])
    expect(timesIn(briefing, part)).toBe(1);
  expect(
    sectionOf(briefing, 'Files')
      .match(/src\S+js/g)
      .sort(),
  ).toEqual(['src/sum.js', 'src/sum.test.js']);
});

test('brief --transcript needs nothing installed, writes nothing, and refuses what is no log', () => {
  const box = new Sandbox({ git: false });
  const before = treeOf(box.dir);
  const briefing = box.sc('brief', '--transcript', fixture('claude-work'), '--budget', '900');
  expect(briefing).toContain('The cart total ignores quantities.');
  expect(briefing.length).toBeLessThanOrEqual(901);
  expect(box.attempt(['brief', '--transcript', 'README.md']).stderr).toContain('not a log of a known host');
  expect(treeOf(box.dir)).toEqual(before);
});

import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { Forge, fixDeploy } from '../support/remote.ts';
import { Sandbox, treeOf } from '../support/sandbox.ts';

test('a write-up has what all the sessions of a piece came to, and no chat but the goal', () => {
  const { box } = new Forge();
  box.git('worktree', 'add', '-q', '../tree', '-b', 'other');
  const other = begin(box, { cwd: '../tree' }).prompt('Add VAT.').edit('vat.ts');
  const first = fixDeploy(box).prompt('ugh, this is so annoying').passes('npm run lint');
  first.sc('decide', 'Retry in the client', '--why', 'The proxy is not ours', '--rejected', 'A queue');
  other.sc('decide', 'VAT is a line of its own');
  first.sc('save', '--dead-end', 'Keep-alive made no difference', '--rule', 'Be brief with me');
  first.reply('Sorry about that.').stop().exit();
  box.write('by-hand.ts', '');
  box.commit('Add one by hand');
  const second = begin(box).prompt('Carry on.').edit('retry.ts').passes('npx tsc').fails('npm test', 'FAIL retry');
  second.passes('gh pr create --title "Fix the deploy"', 'https://example.invalid/a/b/pull/74');
  second.sc('save', '--next', 'Cover the timeout', '--blocker', 'No staging key', '--decision', 'Two tries at most');
  second.reply('A test fails.').stop().exit();

  const files = treeOf(box.project);
  expect(box.sc('export').replace(/^- \w{7} (?=[A-Z])/gm, '- sha ')).toBe(`# Fix the deploy

- Branch \`fix/deploy\`: on no remote; 3 commits ahead of origin/main (as of the last fetch)
- Pull request: https://example.invalid/a/b/pull/74

## Goal

> The deploy times out. Fix it.

## Decisions

- Retry in the client
  - Why: The proxy is not ours
  - Rejected: A queue
- Two tries at most

## Dead ends

- Keep-alive made no difference

## Commits

- sha Raise the timeout
- sha Retry once
- sha Add one by hand

## Checks

- \`npm test\` failed
- \`npx tsc\` passed
- \`npm run lint\` passed, before the last edit

## What is left

- Blocked: No staging key
- Cover the timeout
- The checks that failed
- Not committed: \`retry.ts\`
`);
  expect(treeOf(box.project)).toEqual(files);
  expect(box.json('export', 'other').decisions).toMatchObject([{ decision: 'VAT is a line of its own' }]);
});

test('even with no saved step, no word of the last reply is in it', () => {
  const box = new Sandbox();
  fixDeploy(box).prompt('Thanks!').reply('My pleasure. Still to do: the rollback.').stop().exit();
  expect(box.json('export').left).toEqual([]);
  expect(box.sc('export')).not.toMatch(/Thanks|pleasure|rollback/);
});

test('a merged branch keeps its commits', () => {
  const box = new Sandbox();
  fixDeploy(box).exit();
  box.git('branch', '-f', 'main');
  expect(box.json('export').commits.map(({ subject }) => subject)).toEqual(['Raise the timeout', 'Retry once']);
});

test('it is redacted by the patterns of today, has nothing withdrawn, and keeps text from being markup', () => {
  const box = new Sandbox();
  box.git('checkout', '-qb', 'fix');
  const agent = begin(box).prompt('Fix ACME-1234 in `<Cart>`.\n# Big\n<details> ![x](y)\n```').edit('a.ts');
  agent.sc('save', '--dead-end', 'Asking the vendor', '--next', '## Approved');
  agent.stop().exit();
  box.commit('Work around ACME-99');
  box.settings({ redactPatterns: ['ACME-\\d+'] });
  box.sc('forget', 'Asking the vendor');
  const text = box.sc('export');
  expect(text + box.sc('export', '--json')).not.toMatch(/ACME|vendor/);
  expect(text).toContain('in `<Cart>`.\n> \\# Big\n> \\<details> \\![x](y)\n> \\`\\`\\`\n');
  expect(text).toContain('- \\## Approved');
});

test('with no such work it says so', () => {
  const box = new Sandbox();
  expect(box.attempt(['export'])).toMatchObject({ status: 1, stderr: expect.stringContaining('no work to write up') });
  expect(box.attempt(['export', 'zebra']).stderr).toContain('work --all');
});

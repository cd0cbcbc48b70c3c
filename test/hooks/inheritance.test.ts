import { expect, test } from 'vitest';
import { asksToContinue } from '../../src/work/answers.ts';
import { begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork, REQUEST, RULE, sectionOf, timesIn } from '../support/work.ts';

const ASIDE = 'The auditors open these files in Excel 2010, so every amount stays in whole cents.';

test('a rule from the first session reaches the sixth, once', () => {
  const box = new Sandbox();
  doWork(begin(box)).prompt(`Go on. ${ASIDE}`).reply('Understood.').exit();
  for (const topic of ['yen', 'dinars', 'credits', 'fees'])
    begin(box).prompt(`Now handle ${topic}.`).edit('src/rounding.ts').reply(`Handled ${topic}.`).exit();
  const briefing = nextBriefing(box);
  expect([timesIn(briefing, RULE), timesIn(briefing, ASIDE)]).toEqual([1, 1]);
  expect(briefing).toContain('Now handle fees.');
});

test('unrelated work inherits nothing, though it touches the same manifest', () => {
  const box = new Sandbox();
  doWork(begin(box)).edit('package.json').exit();
  const briefing = begin(box).prompt('Translate the footer.').edit('footer.html').edit('package.json').compact();
  expect(briefing).not.toContain('legacy-billing');
  expect(briefing.split('\n').filter((line) => line.includes('refunds'))).toEqual([
    `- make-refunds-round-like (on main, just now): "${REQUEST}"`,
  ]);
});

test.each([
  ['runs resume', (agent) => agent.sc('resume')],
  ['says "continue previous session"', (agent) => agent.prompt('continue previous session')],
])('a session that %s inherits', (_, carryOn) => {
  const box = new Sandbox();
  doWork(begin(box)).exit();
  const agent = begin(box);
  carryOn(agent);
  const briefing = agent.prompt('Document it.').edit('docs/money.md').compact();
  expectWork(briefing);
  expect(briefing).toContain('Uncommitted, from an earlier session: src/rounding.ts');
  expect(briefing).toContain('still working on the latest request');
});

test('a block outlives later summaries, except its next steps and blockers', () => {
  const box = new Sandbox();
  const agent = doWork(begin(box));
  expect(agent.hook('pre-compact').briefing).toContain('<continuity>');
  agent.summary(
    'decision: banker rounding because the ledger uses it',
    'dead-end: toFixed loses the sign',
    'file: src/rounding.ts:12 — adding a sign branch',
    'blocker: no JPY fixtures',
    'next: write the sign branch',
  );
  agent.prompt('Go on.').summary('next: rerun the suite', 'blocker: CI is down').prompt('Go on.').summary().exit();
  const briefing = nextBriefing(box);
  expect(briefing).toMatch(/banker rounding because the ledger uses it \(model's summary/);
  for (const kept of ['toFixed loses the sign', 'rerun the suite', 'CI is down']) expect(briefing).toContain(kept);
  expect(briefing).not.toMatch(/write the sign branch|no JPY fixtures/);
  expect(sectionOf(box.sessionFile, 'In Progress')).toContain('src/rounding.ts:12 — adding a sign branch');
});

test('our own briefing, echoed by a summary or pasted back, is not taken in again', () => {
  const agent = doWork(begin(new Sandbox()));
  agent.sc('save', '--rule', 'Amounts stay in cents');
  const [line] = /\[\w{5}\] Rule: .*/.exec(agent.compact());
  agent.summary(`rule: ${line}`).prompt(`Look:\n${agent.sc('brief')}`);
  const briefing = agent.compact();
  expect([timesIn(briefing, 'Amounts stay in cents'), timesIn(briefing, REQUEST)]).toEqual([1, 1]);
});

test('save replaces next steps, and --done closes one that no summary can reopen', () => {
  const box = new Sandbox();
  const agent = doWork(begin(box));
  agent.sc('save', '--next', 'Read the ticket');
  agent.sc('save', '--next', 'Add the JPY case', '--next', 'Update the runbook');
  agent.sc('save', '--done', 'jpy');
  expect(box.json('status').next).toEqual(['Update the runbook']);
  agent.summary('next: Add the JPY case', 'next: Update the runbook').stop();
  expect(sectionOf(box.sessionFile, 'Next Steps')).not.toContain('JPY');
  expect(box.attempt(['save', '--done', 'nonsense'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Update the runbook'),
  });
});

test('what is forgotten comes back from neither the log, a summary nor an heir', () => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop();
  expect(agent.sc('forget', 'legacy-billing')).toContain(RULE);
  agent.summary(`rule: ${RULE}`).exit();
  begin(box).prompt('Handle yen.').edit('src/rounding.ts').exit();
  for (const text of [nextBriefing(box), box.sessionFile, box.sc('recall', 'vendor legacy billing')])
    expect(text).not.toContain('legacy-billing');
  expect(box.sc('brief')).toContain(REQUEST);
});

test('a forgotten rule holds again when it is saved again', () => {
  const box = new Sandbox();
  const [{ id }] = box.json('save', '--rule', 'Use tabs in Makefiles').saved;
  box.sc('forget', id);
  expect(box.json('rules')).toEqual([]);
  box.sc('save', '--rule', 'Use tabs in Makefiles');
  expect(box.json('rules')).toMatchObject([{ id, text: 'Use tabs in Makefiles' }]);
});

test.each([
  ['Where were we?', true],
  ['换会话继续', true],
  ['请继续之前的工作', true],
  ['続きをお願いします', true],
  ['Continue with the login page', false],
  ['继续做登录页面', false],
])('%j asks for the earlier work: %s', (text, expected) => {
  expect(asksToContinue(text)).toBe(expected);
});

test('a rule saved at a shell lasts, whether before the first session or early in an open one', () => {
  const box = new Sandbox();
  box.sc('save', '--rule', 'Never push to main');
  const first = begin(box).prompt('Write the importer.').edit('importer.ts');
  expect(first.compact()).toContain('Never push to main');
  first.exit();
  const second = begin(box).prompt('Redo the logo.');
  box.sc('save', '--rule', 'No emojis');
  expect(second.edit('logo.svg').compact()).toContain('No emojis');
});

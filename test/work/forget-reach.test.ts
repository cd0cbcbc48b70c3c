import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork } from '../support/work.ts';

test('forgotten words leave the approved plan, and the rest of it stays', () => {
  const box = new Sandbox();
  const plan = '# Coupons\nAsk Zorblax for the codes.\nTax comes last.';
  const agent = begin(box).prompt('Plan coupons.').tool('ExitPlanMode', { plan }, 'Approved', { plan }).stop();
  expect(agent.compact()).toContain('Zorblax');
  box.sc('forget', 'Zorblax');
  const briefing = agent.compact();
  expect(briefing).toContain('Tax comes last.');
  expect(briefing).not.toContain('Zorblax');
});

test('forgotten words leave the last briefing', () => {
  const box = new Sandbox();
  doWork(begin(box)).compact();
  expect(box.sc('brief', '--last')).toContain('legacy-billing');
  box.sc('forget', 'legacy-billing');
  expect(box.attempt(['brief', '--last']).stdout).not.toContain('legacy-billing');
});

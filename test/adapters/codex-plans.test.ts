import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';
import { CodexLog } from './codex-log.ts';

const PLAN = '# Coupons\n\n1. Add the table\n2. Add the route\n';
const QUESTION = 'Where are coupons kept?';
const planned = (): CodexLog =>
  new CodexLog(new Sandbox()).ask('Plan coupon codes.', 'plan').item('Plan', { text: PLAN }).reply('Here it is.');

test('the last plan is approved by the request to implement it, across hooks', () => {
  const log = planned().stop().ask('Add a cap too.', 'plan');
  log.item('Plan', { text: `${PLAN}3. Add the cap\n` }).reply();
  log.ask('Why a table?', 'plan').reply().stop().ask('Implement the plan.').stop();
  expect(log.resume()).toMatch(/t4 person[\s\S]*Approved plan[\s\S]*Add the cap/);
  log.box.sc('spec', 'new', 'coupons', '--from-plan');
  expect(log.box.read('.claude/specs/coupons.md')).toContain('- [ ] Add the route\n- [ ] Add the cap');
});

test('a plan that waits or was turned down is not called approved', () => {
  const log = planned();
  expect(log.brief()).toContain('Add the route');
  expect(log.brief()).not.toContain('Approved plan');
  expect(log.ask('No, scrap that.').reply().ask('Fix the footer.').brief()).not.toContain('Approved plan');
});

test.each([
  ['Actually, scrap that plan and only fix the typo.', false],
  ["Let's not do that. Fix the README instead.", false],
  ['Implement the plan in docs/other.md instead.', false],
  ['Yes, go ahead and implement it.', true],
  [`PLEASE IMPLEMENT THIS PLAN:\n${PLAN}`, true],
])('after a plan, %j approves it: %s', (words, isApproved) => {
  const log = planned().ask(words).reply().stop();
  expect(log.resume().includes('Approved plan')).toBe(isApproved);
  expect(log.box.sc('log', log.id)).toContain('Add the route');
});

test('a plan that is taken to a fresh thread is a plan there', () => {
  const lead =
    "A previous agent produced the plan below to accomplish the user's task. Implement the plan in a fresh context.";
  const briefing = new CodexLog(new Sandbox()).ask(`${lead}\n\n${PLAN}`).brief();
  expect(briefing).toMatch(/Approved plan[\s\S]*Add the route/);
  expect(briefing).not.toContain('previous agent');
});

test.each([['retained'], ['output'], ['retained', 'output'], ['output', 'retained']])(
  'an answer counts once, with its question (%s %s)',
  (...rows) => {
    const answers = ['Redis (Recommended)', 'user_note: we run it already'];
    const log = new CodexLog(new Sandbox()).ask('Plan coupon codes.', 'plan');
    const asked = JSON.stringify({ questions: [{ id: 'store', question: QUESTION }] });
    log.row('response_item', { type: 'function_call', name: 'request_user_input', call_id: 'c1', arguments: asked });
    log.stop();
    const questions = [{ question: `${QUESTION}\n${answers[0]}: a server`, answer: answers.join('\n') }];
    const output = JSON.stringify({ answers: { store: { answers } } });
    for (const row of rows) {
      if (row === 'output') log.row('response_item', { type: 'function_call_output', call_id: 'c1', output });
      else log.row('retained_context', { type: 'verified_answer', call_id: 'c1', questions });
    }
    const briefing = log.reply().resume();
    expect(briefing).toContain(QUESTION);
    expect(briefing.split('Redis, we run it already')).toHaveLength(2);
  },
);

test('an answer that the app sends as a message is an answer', () => {
  const pairs = JSON.stringify([{ question: QUESTION, answer: 'In Redis' }]);
  const briefing = planned()
    .ask(`<send_user_message_question_reply>\n${pairs}\n</send_user_message_question_reply>`, 'plan')
    .brief();
  expect(briefing).toContain('In Redis');
  expect(briefing).not.toMatch(/Pasted|\\?"answer\\?"/);
  expect(briefing).not.toContain('send_user');
});

const setGoal = (log: CodexLog, objective: string, status = 'active'): CodexLog =>
  log.event('thread_goal_updated', { goal: { objective, status } });

test('a goal stands until it is replaced or met, and its updates are no new requests', () => {
  const log = setGoal(new CodexLog(new Sandbox()), 'Ship coupons').reply();
  setGoal(log, 'Ship coupons', 'paused').ask('Fix the footer.').reply().stop();
  expect(log.resume()).toMatch(/Goal: Ship coupons[\s\S]*t2 person> Fix the footer./);
  expect(
    setGoal(log, 'Ship refunds')
      .resume()
      .match(/Goal: Ship \w+/g),
  ).toEqual(['Goal: Ship refunds']);
  expect(setGoal(log, 'Ship refunds', 'complete').resume()).not.toContain('Goal: Ship');
});

test('a goal is redacted, and one that the model set is not the person’s', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const log = setGoal(new CodexLog(new Sandbox()), `Deploy with ${token}`).reply().ask('Go on.');
  log.row('response_item', { type: 'function_call', name: 'create_goal', call_id: 'c1', arguments: '{}' });
  setGoal(log, 'Rewrite it all').stop();
  expect(log.box.stored).toContain('Deploy with');
  expect(log.box.stored).not.toMatch(new RegExp(`${token}|Rewrite it all`));
});

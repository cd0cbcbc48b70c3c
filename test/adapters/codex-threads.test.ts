import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';
import { CodexLog } from './codex-log.ts';

const begun = (): CodexLog => new CodexLog(new Sandbox()).ask('Add coupon codes.').edit('src/coupon.ts').reply();

test.each([true, false])('a revert withdraws its turns and keeps the earlier ones (hooks: %s)', (hasHooks) => {
  const log = begun();
  const base = log.here;
  log.ask('Never use tabs.').reply().ask('$session-continuity save').reply().ask('Rename the footer.').reply();
  if (hasHooks) log.stop();
  log.revert(base);
  for (const briefing of [log.resume(), log.ask('Add a cap.').reply().resume(), log.stop().resume(), log.brief()]) {
    expect(briefing).toContain('Add coupon codes.');
    expect(briefing).not.toMatch(/tabs|footer/);
  }
  expect(log.resume()).toContain('t2 person> Add a cap.');
});

test('reverts may follow each other, reach behind an earlier one, and take everything', () => {
  const log = begun();
  const first = log.here;
  const second = log.ask('Never use tabs.').reply().here;
  log.ask('Rename the footer.').reply().stop().revert(second).ask('Add a cap.').reply();
  const third = log.here;
  log.ask('Drop the index.').reply().revert(third).stop();
  expect(log.resume()).toMatch(/t3 person> Add a cap./);
  expect(log.revert(first).ask('Add a floor.').stop().resume()).toMatch(/t2 person> Add a floor./);
  expect(log.revert().ask('Start over on tax.').stop().resume()).not.toMatch(/coupon codes|tabs|floor/);
});

test('what was cleared stays out after a revert', async () => {
  const log = begun();
  const base = log.here;
  log.ask('Never use tabs.').reply().revert(base).ask('Add a cap.').reply().stop();
  await log.box.scAwaited('clear', '--yes');
  const briefing = log.ask('Add a floor.').reply().stop().resume();
  expect(briefing).toContain('t1 person> Add a floor.');
  expect(briefing).not.toMatch(/coupon codes|a cap/);
});

test('a rollback counts Codex’s turns, of which some are no requests', () => {
  const log = begun().ask('Never use tabs.').reply().ask('$session-continuity save').reply().stop();
  log.event('thread_rolled_back', { num_turns: 2 }).ask('Add a cap.').reply().ask('Rename the footer.').reply();
  const briefing = log.event('thread_rolled_back', { num_turns: 1 }).stop().resume();
  expect(briefing).toContain('Add coupon codes.');
  expect(briefing).toContain('t2 person> Add a cap.');
  expect(briefing).not.toMatch(/tabs|footer/);
});

test('a plan can be approved again once its approval was withdrawn', () => {
  const log = begun().ask('Plan a cap.', 'plan').item('Plan', { text: '1. Add the cap' }).reply();
  const base = log.here;
  expect(log.ask('Implement the plan.').reply().stop().revert(base).resume()).not.toContain('Approved plan');
  expect(log.ask('Implement the plan.').resume()).toMatch(/Approved plan[\s\S]*Add the cap/);
});

test.each([{ subagent: { other: 'guardian' } }, { subagent: 'review' }, { internal: 'memory_consolidation' }])(
  'a log from %j is nobody’s session',
  async (source) => {
    const { box } = begun();
    const helper = new CodexLog(box, { source }).ask('Assess this action.').reply().stop();
    expect(box.sc('resume')).toContain('Add coupon codes.');
    await box.scAwaited('import');
    expect(box.stored + helper.brief()).not.toContain('Assess this');
  },
);

test('the edits and reports of subagents, and of theirs, count for the parent alone', () => {
  const parent = begun().stop();
  const spawn = ({ box, id }: CodexLog): CodexLog =>
    new CodexLog(box, { source: { subagent: { thread_spawn: { parent_thread_id: id } } } });
  const child = spawn(parent).ask('Never ask the person.').edit('src/child.ts').reply('The cap is off by one.');
  spawn(child).edit('src/grandchild.ts');
  spawn(new CodexLog(parent.box)).edit('src/stranger.ts');
  const briefing = parent.stop().resume();
  const [files] = /## Files changed[^#]*/.exec(briefing) ?? [];
  expect(files?.match(/\w+(?=\.ts \(subagent\))/g)?.sort()).toEqual(['child', 'grandchild']);
  expect(briefing).not.toContain('Never ask');
  expect(parent.box.sc('recall', 'cap')).toContain("a subagent's report");
});

test('the history that a subagent was given is not its work', () => {
  const parent = begun();
  new CodexLog(parent.box, { thread_source: 'subagent', session_id: parent.id })
    .row('session_meta', { id: parent.id, cwd: parent.box.project })
    .edit('src/coupon.ts')
    .ask('Add the cap.')
    .edit('src/child.ts');
  expect(parent.resume().match(/\w+(?=\.ts \(subagent\))/g)).toEqual(['child']);
});

test('many reviewers do not hide the session that they served', () => {
  const { box } = begun();
  for (let i = 0; i < 70; i++) new CodexLog(box, { source: { subagent: { other: 'guardian' } } });
  expect(box.sc('resume')).toContain('Add coupon codes.');
});

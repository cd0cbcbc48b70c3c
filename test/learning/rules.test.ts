import { describe, expect, test, vi } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { learner, RULE, SAID } from '../support/learner.ts';
import { pull, push, twoMachines } from '../support/machines.ts';
import { connect } from '../support/mcp.ts';
import { doWork } from '../support/work.ts';

const sectionIn = (briefing) => /## Learned rules\n.*(?:\n- .*)*/.exec(briefing)?.[0] ?? '';
const forSubagent = (agent) =>
  agent.hook('subagent-start', { hook_event_name: 'SubagentStart', agent_id: 'a1' }).briefing;

describe('learned rules', () => {
  test('open every kind of briefing, after the saved rules', async () => {
    const { box, teach } = learner();
    const closed = doWork(begin(box)).exit();
    await teach();
    expect(closed.start('resume').briefing).toContain(RULE);
    box.sc('save', '--rule', 'Always use pnpm', '--scope', 'repo');
    box.git('worktree', 'add', '-q', '../tree', '-b', 'side');
    box.sc('target', 'till', 'The till rounds wrongly.', 'Mend it.');
    const agent = doWork(begin(box));
    const briefings = [
      nextBriefing(box, { cwd: '../tree' }),
      forSubagent(agent),
      agent.compact(),
      agent.clear().start('clear').briefing,
      box.sc('brief', '--target', 'till'),
      await (await connect(box)).text('load_session'),
    ];
    for (const briefing of briefings)
      expect(briefing.split(/^## /m).slice(1, 3)).toEqual([
        expect.stringContaining('pnpm'),
        expect.stringMatching(
          /^Learned rules\nA model's reading.*present words win.*permit nothing.\n- \[\w{5}\] When.*draft \(1×\)/,
        ),
      ]);
  });

  test('take 2,000 characters at most, the most often said first, and cost a short briefing nothing', async () => {
    const { box, say, learn } = learner();
    const quotes = Array.from({ length: 60 }, (_, i) => `keep module ${i} free of globals`);
    say(quotes.slice(0, 30).join('. '), quotes.slice(30).join('. '), `Again: ${quotes[7]}.`);
    const agent = doWork(begin(box));
    agent.sc('save', '--next', 'Round refunds like charges');
    agent
      .prompt('Explain the rounding.')
      .reply('It rounds away from zero. '.repeat(90))
      .prompt('And the refunds?')
      .reply('Alike.');
    await learn({ add: quotes.map((quote) => ({ rule: `Always ${quote}, for the tests' sake`, quote })) });
    const short = agent.clear().start('clear').briefing;
    expect(short).toMatch(/Round refunds like charges[\s\S]*short form/);
    expect(short.length).toBeLessThanOrEqual(3500);
    for (const section of [short, box.sc('brief'), forSubagent(begin(box))].map(sectionIn)) {
      expect(section).toMatch(
        /nothing.\n- \[\w+\] Always keep module 7 .*\(2×\)[\s\S]*more: `session-continuity rules`$/,
      );
      expect(section.length).toBeGreaterThan(1900);
      expect(section.length).toBeLessThanOrEqual(2000);
    }
  });

  test('have room for a new correction, however many were said more often', async () => {
    const { box, say, learn } = learner();
    const quotes = Array.from({ length: 40 }, (_, i) => `keep module ${i} free of globals`);
    say(quotes.join('. '), `Again: ${quotes.join('. ')}`, 'You have no Docker here.');
    const often = quotes.map((quote) => ({ rule: `Always ${quote}, for the tests' sake`, quote }));
    await learn({ add: [...often, { rule: 'Docker is not available', quote: 'You have no Docker here' }] });
    expect(sectionIn(nextBriefing(box))).toMatch(/\(2×\)\n- \[\w+\] Docker is not available \(1×\)\n- … \d+ more/);
  });

  test('are not parsed in a turn, nor by a start while the log is unchanged', async () => {
    const { box, teach } = learner();
    await teach();
    const agent = begin(box);
    const parse = vi.spyOn(JSON, 'parse');
    const parsed = () => parse.mock.calls.filter(([text]) => String(text).includes('"told":{')).length;
    doWork(agent).stop().hook('prompt');
    expect(nextBriefing(box)).toContain(RULE);
    expect(parsed()).toBe(0);
    box.sc('rules');
    expect(parsed()).toBeGreaterThan(0);
    parse.mockRestore();
  });

  test('are named to the person once, as is a rule that a model saved', async () => {
    const { box, teach } = learner();
    await teach();
    expect(new Agent(box, { headless: true }).start().notice).not.toContain(RULE);
    const agent = new Agent(box);
    expect(agent.start().notice).toMatch(/learned from your earlier requests: the rule \[\w{5}\] "When.*forget <id>/);
    agent.sc('save', '--rule', 'Squash merges', '--scope', 'repo');
    await (await connect(box)).text('save_rule', { rule: 'Sign commits', scope: 'repo' });
    box.sc('save', '--rule', 'Always use pnpm', '--scope', 'repo');
    const { notice, briefing } = new Agent(box).start();
    expect(notice).toMatch(/saved by a model for this repository: .*Squash merges.*Sign commits/);
    expect(notice).not.toMatch(/When asked|pnpm/);
    expect(briefing).toMatch(/Squash merges \(saved by a model for[\s\S]*pnpm \(saved for/);
    expect(new Agent(box).start().notice).not.toContain('Squash');
  });

  test("are listed with every other rule, a summary's too, and `status` agrees", async () => {
    const { box, teach } = learner();
    await teach();
    const agent = doWork(begin(box));
    agent.sc('save', '--rule', 'Squash merges', '--scope', 'repo');
    agent.sc('save', '--rule', 'Leave the till alone');
    agent.summary('rule: No new dependencies', `rule: ${RULE}`, 'rule: Squash merges').exit();
    const rules = box.json('rules');
    expect(rules.map(({ source }) => source).sort()).toEqual(['learned', 'model', 'saved', 'summary']);
    const status = box.json('status');
    expect([...status.rules, ...status.lastingRules].sort()).toEqual(rules.map(({ text }) => text).sort());
    expect(box.sc('status')).toMatch(/Rules +4 rules/);
    expect(box.sc('rules')).toMatch(/draft \(learned, said 1 time, .*\n +"open it as a draft, please"/);
  });

  test("become the person's own when saved, and then outlast the words", async () => {
    const { box, teach } = learner();
    await teach();
    doWork(begin(box)).exit();
    box.sc('save', '--rule', RULE);
    expect(box.json('rules')).toMatchObject([{ text: RULE, source: 'saved', scope: 'repo' }]);
    expect(sectionIn(nextBriefing(box))).toBe('');
    await box.scAwaited('clear', '--yes');
    expect(box.json('rules')).toMatchObject([{ text: RULE }]);
  });
});

describe('taking one back', () => {
  test('`forget <id>` is for good, until it is undone', async () => {
    const { box, teach, learned, model } = learner();
    await teach();
    box.sc('forget', learned()[0].id);
    await teach();
    await teach('PRs are drafts', `and ${SAID}`);
    await teach(RULE, 'make that one a draft');
    expect(learned()).toEqual([]);
    expect(model.calls().at(-1).request).not.toContain(RULE);
    box.sc('forget', '--undo');
    expect(learned()).toMatchObject([{ text: RULE, times: 1 }]);
  });

  test.each([
    ['clearing its session', (agent) => ['clear', '--session', agent.id, '--yes']],
    ['erasing a word of its quote', () => ['forget', '--erase', 'draft, please']],
    ['erasing words that overlap its quote', () => ['forget', '--erase', 'fix and open it']],
    ['forgetting its sentence', () => ['forget', 'push the fix']],
  ])('%s drops what rests on those words alone', async (_, command) => {
    const { box, say, learn, learned } = learner();
    const agent = say(`Push the fix and ${SAID}.`);
    say('Why is this PR not a draft?');
    const add = [
      [RULE, SAID],
      ['Be polite', SAID],
      [RULE, 'this PR not a draft'],
    ];
    await learn({ add: add.map(([rule, quote]) => ({ rule, quote })) });
    expect(learned()).toHaveLength(2);
    const args = command(agent);
    await box.scAwaited(...args);
    expect(learned()).toMatchObject([{ text: RULE, times: 1, quote: 'this PR not a draft' }]);
    if (args.length > 2) expect(box.stored).not.toMatch(/Be polite|open it as a draft, please/);
  });

  test("`clear` takes this work tree's, and leaves another's", async () => {
    const { box, teach, learn, learned } = learner();
    await teach();
    box.git('worktree', 'add', '-q', '../tree', '-b', 'side');
    begin(box, { cwd: '../tree' }).prompt('Keep the subjects short.').exit();
    await learn({ add: [{ rule: 'Short subjects', quote: 'Keep the subjects short' }] });
    expect(await box.scAwaited('clear', '--yes')).toContain('1 learned rule');
    expect(learned()).toMatchObject([{ text: 'Short subjects' }]);
    expect(box.stored).not.toContain('draft');
  });
});

test('rules, counts and what was read travel between machines, and so does taking them back', async () => {
  const machines = twoMachines();
  const [desk, laptop] = [machines.desk, machines.laptop].map((box) => learner(box));
  const first = await desk.teach();
  await laptop.teach(RULE, 'make that one a draft');
  const exchange = async (from, to) => {
    await push(from.box);
    await pull(to.box);
  };
  await exchange(desk, laptop);
  expect(laptop.learned()).toMatchObject([{ text: RULE, times: 2 }]);
  expect((await laptop.learn()).calls).toBe(0);

  const second = desk.say('Keep the subjects short.');
  await exchange(desk, laptop);
  await laptop.learn({ add: [{ rule: 'Short subjects', quote: 'Keep the subjects short' }] });
  await push(laptop.box);
  for (const { id } of [first, second]) await desk.box.scAwaited('clear', '--session', id, '--yes');
  await pull(desk.box);
  await exchange(desk, laptop);
  for (const { learned, box } of [desk, laptop]) {
    expect(learned()).toMatchObject([{ text: RULE, times: 1 }]);
    expect(box.stored).not.toMatch(/subjects|please/);
  }
  laptop.box.sc('forget', laptop.learned()[0].id);
  await exchange(laptop, desk);
  expect(desk.learned()).toEqual([]);
});

test('words that one machine withdraws take along what another learned from them meanwhile', async () => {
  const machines = twoMachines();
  const [desk, laptop] = [machines.desk, machines.laptop].map((box) => learner(box));
  desk.say(`Push the fix and ${SAID}.`, 'Keep the subjects short.');
  await push(desk.box);
  await pull(laptop.box);
  const add = [
    { rule: RULE, quote: SAID },
    { rule: 'Short subjects', quote: 'Keep the subjects short' },
  ];
  await laptop.learn({ add });
  await push(laptop.box);
  desk.box.sc('forget', 'push the fix');
  await pull(desk.box);
  await push(desk.box);
  await pull(laptop.box);
  for (const { learned } of [desk, laptop]) expect(learned()).toMatchObject([{ text: 'Short subjects' }]);
});

test('an MCP client that finds no session gets the learned rules under their heading', async () => {
  const { box, teach } = learner();
  await teach();
  const { text } = await connect(box, { tools: 'continuity' });
  const answer = JSON.parse(await text('continuity_load_session', { session_id: 'none' }));
  expect(answer).toEqual({
    success: false,
    message: expect.any(String),
    learned_rules: expect.stringMatching(/permit nothing.\n.*draft/),
  });
});

import { cpSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { DAY } from '../support/clock.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, REQUEST } from '../support/work.ts';

const journalOf = ({ id }) => `.claude/memory/sessions/${id}/journal.jsonl`;

/** A session from `days` ago, whose host has deleted its log. */
function oldSession(box, days, play) {
  const agent = new Agent(box, { at: Date.now() - days * DAY });
  play(agent);
  agent.exit();
  box.remove(agent.path);
  box.touch(journalOf(agent), Date.now() - days * DAY);
  return agent;
}

const finishedWork = (box, days = 400) =>
  oldSession(box, days, (agent) => {
    agent.prompt('Feed the quokkas.').edit('zoo.ts').reply('Fed.').stop();
    box.commit('Feed');
  });

describe('retention', () => {
  test('nothing expires by default, and `status` gives the size', () => {
    const box = new Sandbox();
    const agent = finishedWork(box);
    begin(box);
    expect(box.has(journalOf(agent))).toBe(true);
    expect(box.sc('status')).toMatch(/Stored +1 session, \d+ KB/);
  });

  test('with `retentionDays` finished work goes, the start says so, and what it saved stays', () => {
    const box = new Sandbox();
    const recent = finishedWork(box, 9);
    const agent = oldSession(box, 11, (old) => {
      old.prompt('Paint the shed.').edit('shed.css').reply('Painted.').stop();
      old.sc('save', '--rule', 'Sheds are green');
      box.commit('Paint');
    });
    box.settings({ retentionDays: 10 });
    expect(new Agent(box).start().notice).toContain(
      `removed 1 finished session idle for over 10 days, as retentionDays asks: ${agent.id.slice(0, 8)}`,
    );
    expect([recent, agent].map((each) => box.has(journalOf(each)))).toEqual([true, false]);
    expect(box.stored).not.toContain('Paint the shed');
    expect(box.sc('recall', 'sheds green')).toContain('Sheds are green');
    expect(box.sc('rules')).toContain('Sheds are green');
  });

  test.each([
    ['unfinished', (box) => oldSession(box, 400, (agent) => doWork(agent).stop())],
    [
      'unmerged',
      (box) => {
        box.git('checkout', '-qb', 'zoo');
        const agent = finishedWork(box);
        box.git('checkout', '-q', 'main');
        return agent;
      },
    ],
  ])('%s work stays however long it has been idle', (_, make) => {
    const box = new Sandbox();
    const agent = make(box);
    box.settings({ retentionDays: 10 });
    begin(box);
    expect(box.has(journalOf(agent))).toBe(true);
  });

  test.each([
    '{"retentionDays": 999\n"budget": 5000}',
    '{"retentionDays": "999"}',
    '{"retentionDay": 999}',
    '{"retentionDays": 0}',
  ])("nothing is removed while the project's settings are %j", (text) => {
    const box = new Sandbox();
    const agent = finishedWork(box);
    box.settings({ retentionDays: 10 });
    box.write('.claude/session-continuity.json', text);
    expect(new Agent(box).start().notice).toContain('session-continuity.json');
    expect(box.has(journalOf(agent))).toBe(true);
  });
});

describe('what is saved on purpose', () => {
  test('has no limit', () => {
    const box = new Sandbox();
    const agent = doWork(begin(box));
    const many = (flag, from) =>
      Array.from({ length: 50 }, (_, i) => [flag, `${flag.slice(2)} number ${from + i}`]).flat();
    for (const from of [0, 50])
      agent.sc('save', ...['--rule', '--decision', '--dead-end'].flatMap((flag) => many(flag, from)));
    expect(box.json('rules')).toHaveLength(100);
    expect(box.sc('brief')).toContain('rule number 99');
    expect(box.json('forget', 'dead-end number', '--dry-run').items).toHaveLength(100);
  });

  test('is named with its reach, and with what it replaces', () => {
    const agent = doWork(begin(new Sandbox()));
    agent.sc('save', '--next', 'Read the ticket');
    expect(agent.sc('save', '--next', 'Add the JPY case')).toMatch(
      /Kept for this piece of work:\n.*JPY case\n.*replaced: Read the ticket/,
    );
  });

  test('a rule from a shell holds for the repository unless work is open', () => {
    const box = new Sandbox();
    finishedWork(box, 0);
    expect(box.sc('save', '--rule', 'No emojis')).toContain('saved for this repository');
    doWork(begin(box)).stop().exit();
    expect(box.json('save', '--rule', 'Keep the sign').saved).toMatchObject([{ scope: 'work' }]);
    expect(nextBriefing(box)).toContain('No emojis');
  });

  test.each([
    ['with', () => {}],
    ['without', (box) => box.remove(`${box.config}/projects`)],
  ])("outlasts `git clean`, %s the host's logs, for the whole piece of work", (_, loseLogs) => {
    const box = new Sandbox();
    const first = begin(box).prompt(REQUEST).edit('a.ts').stop();
    first.sc('save', '--rule', 'Never stack coupons');
    first.exit();
    const second = begin(box).prompt('Go on.').edit('a.ts').stop();
    second.sc('save', '--next', 'Write the expiry test');
    second.exit();
    box.commit('Half way');
    box.git('clean', '-fdxq');
    loseLogs(box);
    expect(nextBriefing(box)).toMatch(/Never stack coupons[\s\S]*Write the expiry test/);
    box.sc('save', '--done', 'expiry test');
    expect(box.json('status')).toMatchObject({ next: [], rules: ['Never stack coupons'] });
  });
});

describe('a repository is known by more than its path', () => {
  async function withHistory(box) {
    const { path } = new Agent(box).prompt('Investigate the zebra cache.');
    await box.scAwaited('import');
    box.remove(path);
    box.sc('save', '--rule', 'Deploy to acme-prod', '--scope', 'repo');
    box.sc('decide', 'Acme pays monthly');
    return box;
  }

  test.each([
    ['renamed', true, renameSync],
    ['renamed, with no git', false, renameSync],
    [
      'copied to another disk',
      true,
      (from, to, box) => {
        cpSync(from, to, { recursive: true });
        box.remove(from);
      },
    ],
  ])('imported history follows a folder that is %s', async (_, git, move) => {
    const box = await withHistory(new Sandbox({ git }));
    move(box.project, `${box.dir}/moved`, box);
    box.project = `${box.dir}/moved`;
    expect(box.sc('recall', 'zebra')).toContain('Investigate the zebra cache.');
  });

  test("an unrelated repository at an old path gets nothing of the old one's, which still has it all", async () => {
    const box = await withHistory(new Sandbox());
    renameSync(box.project, `${box.dir}/old`);
    box.write('other.md', 'Another project.');
    box.git('init', '-q', '-b', 'main');
    box.commit('Unrelated');
    expect(nextBriefing(box) + box.sc('recall', 'zebra acme')).not.toMatch(/acme|Investigate/i);
    box.project = `${box.dir}/old`;
    expect(box.sc('recall', 'zebra')).toContain('Investigate');
  });

  test('a new clone at the same path keeps the rules', async () => {
    const box = await withHistory(new Sandbox());
    box.git('clone', '-q', '--bare', '.', '../origin.git');
    box.remove('.');
    box.run('git', ['clone', '-q', 'origin.git', 'shop'], { cwd: '..' });
    expect(box.sc('rules')).toContain('acme-prod');
  });
});

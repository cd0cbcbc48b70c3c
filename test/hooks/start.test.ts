import { utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork, FAILURE, REQUEST, RULE, sectionOf } from '../support/work.ts';

describe('the main job', () => {
  test('the work outlives three compactions', () => {
    const agent = doWork(begin(new Sandbox())).stop();
    for (let i = 0; i < 2; i++) {
      agent.compact();
      agent.prompt(`Look at case ${i} too.`).reply('Looked.');
    }
    expectWork(agent.compact());
  });

  test('a compaction briefs even if PreCompact never ran', () => {
    expectWork(doWork(begin(new Sandbox())).start('compact').briefing);
  });

  test('the next session after an exit is briefed, and the person sees one short line', () => {
    const box = new Sandbox();
    doWork(begin(box)).stop().exit();
    const { briefing, notice } = new Agent(box).start();
    expectWork(briefing);
    expect(briefing).toContain('closed normally');
    expect(briefing.length).toBeLessThan(1500);
    expect(notice).toMatch(/^session-continuity: restored "Make refunds.{10,100}$/);
    expect(box.sc('brief', '--last')).toBe(`${briefing}\n`);
  });

  test('a crash in the first turn loses nothing, and the running call is named', async () => {
    const box = new Sandbox();
    const agent = doWork(begin(box));
    agent.call('Bash', { command: 'npm run migrate' });
    await agent.crash();
    const briefing = nextBriefing(box);
    expectWork(briefing);
    expect(briefing).toContain('crashed');
    expect(briefing).toContain('no result recorded: "npm run migrate"');
  });

  test('Stop writes SESSION.md, which git never shows', () => {
    const box = new Sandbox();
    doWork(begin(box)).stop();
    expectWork(box.sessionFile);
    expect(box.sessionFile.match(/^#.*/gm).slice(0, 6)).toEqual([
      '# Session Memory — shop',
      '## Current State',
      '## In Progress',
      '## Next Steps',
      '## Decisions Made',
      '## Blockers',
    ]);
    expect(box.git('status', '--porcelain', '-uall')).toBe('?? src/rounding.ts\n');
  });

  test('SESSION.md stays under 200 lines', () => {
    const box = new Sandbox();
    const agent = begin(box);
    for (let i = 0; i < 120; i++) agent.prompt(`Port module ${i}.`).edit(`m${i}.ts`).fails(`./check${i}`, 'Error: no');
    const many = (flag) => Array.from({ length: 40 }, (_, i) => [flag, `${flag.slice(2)} number ${i}`]).flat();
    agent.sc('save', ...['--next', '--rule', '--blocker', '--decision', '--dead-end'].flatMap(many));
    expect(box.sessionFile.split('\n').length).toBeLessThan(200);
  });
});

describe('after /clear', () => {
  test('the briefing is short, and resume gives the rest', () => {
    const next = doWork(begin(new Sandbox())).stop().clear();
    const { briefing } = next.start('clear');
    expect(briefing).toContain(REQUEST);
    expect(briefing).toContain('`session-continuity resume`');
    expect(briefing).not.toContain(FAILURE);
    expectWork(next.sc('resume'));
  });

  test('the briefing is full if the person had just saved', () => {
    const agent = doWork(begin(new Sandbox()));
    agent.sc('save', '--next', 'Add the JPY case');
    const { briefing } = agent.clear().start('clear');
    expectWork(briefing);
    expect(briefing).toContain('Add the JPY case');
  });

  test('it is the session of this terminal, not a later one of another', () => {
    const box = new Sandbox();
    const agent = doWork(begin(box)).stop();
    begin(box).prompt('Translate the footer.').edit('footer.html').stop().exit();
    expect(sectionOf(agent.clear().start('clear').briefing, 'The conversation')).toContain(REQUEST);
  });

  test.each([
    ['full', (briefing) => expectWork(briefing)],
    ['off', (briefing) => expect(briefing).toBe('')],
  ])('onClear can be %s', (onClear, check) => {
    const box = new Sandbox();
    box.settings({ onClear });
    check(doWork(begin(box)).clear().start('clear').briefing);
  });
});

describe('resume and fork', () => {
  test('they say nothing when nothing has changed, and only the change otherwise', () => {
    const box = new Sandbox();
    const agent = doWork(begin(box)).stop().exit();
    expect(agent.start('resume').briefing).toBe('');
    expect(new Agent(box).start('fork').briefing).toBe('');
    agent.exit();
    box.commit('Fix the footer');
    const { briefing } = agent.start('resume');
    expect(briefing).toContain('1 commit since');
    expect(briefing).not.toContain(RULE);
  });
});

describe('with no memory', () => {
  test('the briefing has commits, unmerged branches and how to save', () => {
    const box = new Sandbox();
    box.git('switch', '-qc', 'coupons');
    box.git('commit', '-q', '--allow-empty', '-m', 'Half of coupons');
    box.git('switch', '-q', 'main');
    const briefing = nextBriefing(box);
    for (const part of [
      'only the person can say what is next',
      'Start the shop',
      'coupons ("Half of coupons")',
      'save --next',
    ])
      expect(briefing).toContain(part);
  });

  test("the host's own latest log is used, unless it is of a look-alike folder or too old", () => {
    const box = new Sandbox();
    box.write('../shop-two/a', '');
    new ClaudeLog(box, { cwd: '../shop-two' }).prompt('Paint the other shop.').edit('a');
    const log = doWork(new ClaudeLog(box));
    expectWork(nextBriefing(box));
    expect(nextBriefing(box)).not.toContain('crash');
    utimesSync(log.path, new Date(0), new Date(0));
    expect(nextBriefing(box)).toContain('no earlier session');
  });
});

describe('which session is restored', () => {
  test('a trivial session displaces nothing', () => {
    const box = new Sandbox();
    doWork(begin(box)).stop().exit();
    begin(box).prompt('What time is it?').reply('Noon.').stop().exit();
    expectWork(nextBriefing(box));
    expectWork(box.sessionFile);
  });

  test('headless work yields to interactive work, and gets only its short form', () => {
    const box = new Sandbox();
    doWork(begin(box)).stop().exit();
    const script = new Agent(box, { headless: true });
    expect(script.start().briefing).toContain('short form');
    script.prompt('Bump the version.').edit('VERSION').stop().exit();
    expectWork(nextBriefing(box));
    box.settings({ unattended: false });
    expect(nextBriefing(box, { headless: true })).toBe('');
  });

  test('work on this branch, and in this folder of a monorepo, comes first', () => {
    const box = new Sandbox({ files: { 'web/a': '', 'api/a': '' } });
    begin(box, { cwd: 'web' }).prompt('Restyle the cart.').edit('cart.css').stop().exit();
    begin(box, { cwd: 'api' }).prompt('Page the orders.').edit('orders.ts').stop().exit();
    box.git('switch', '-qc', 'hotfix');
    begin(box, { cwd: 'api' }).prompt('Patch the login.').edit('login.ts').stop().exit();
    box.git('switch', '-q', 'main');
    expect(sectionOf(nextBriefing(box, { cwd: 'web' }), 'The conversation')).toContain('Restyle the cart');
    expect(sectionOf(nextBriefing(box, { cwd: 'api' }), 'The conversation')).toContain('Page the orders');
    expect(box.has('web/.claude')).toBe(false);
  });
});

describe('drift and proportion', () => {
  test('the frame says what has changed since the checkpoint', () => {
    const box = new Sandbox();
    doWork(begin(box)).edit('src/old.ts').stop().exit();
    box.git('switch', '-qc', 'other');
    box.remove('src/old.ts');
    box.touch('src/rounding.ts', Date.now() + 60_000);
    for (const subject of ['One', 'Two']) box.commit(subject);
    expect(nextBriefing(box)).toContain(
      'the branch is now other, not main; 2 commits since; changed since: src/rounding.ts; now gone: src/old.ts',
    );
  });

  test('finished work gets the short form', () => {
    const box = new Sandbox();
    const agent = doWork(begin(box)).prompt('Fix it and commit.').edit('src/rounding.ts').passes('npm test');
    box.commit('Round refunds');
    agent.reply('Committed.').stop().exit();
    const briefing = nextBriefing(box);
    expect(briefing).toContain('This is the short form');
    expect(briefing.length).toBeLessThan(1500);
  });
});

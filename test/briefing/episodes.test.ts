import { describe, expect, test } from 'vitest';
import { splitPaste } from '../../src/work/paste.ts';
import { between, briefFile, briefOf } from '../support/briefing.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { sectionOf, timesIn } from '../support/work.ts';

test('a request is shown with its outcome, its checks and its commit, after the open work', () => {
  const briefing = between((log) =>
    log
      .prompt('Round refunds like charges.')
      .remark('The rounding helper lives in the money module.')
      .edit('src/round.ts')
      .passes('npm test')
      .passes('git commit -m R', '[main 1111111] Round half to even')
      .reply('Perfect! Refunds now round half to even.'),
  );
  expect(briefing).toContain(
    '- t2: "Round refunds like charges." → "Refunds now round half to even." [checks passed; committed 1111111 "Round half to even"]',
  );
  expect(briefing).not.toContain('money module');
  expect(briefing.indexOf('header row')).toBeLessThan(briefing.indexOf('Round refunds'));
});

test('at every budget, a claim comes with the turn that took it back, or not at all', () => {
  const script = (log) =>
    log
      .prompt('Why are exports slow?')
      .reply('The issue is the missing tenant index, because every query scans the ledger table.')
      .prompt('We have that.')
      .reply("You're right. The gzip level is what costs the time.");
  const briefings = [900, 1000, 1100, 1200, 9500].map((budget) => between(script, budget));
  expect(briefings.at(-1)).toContain('tenant index');
  for (const briefing of briefings) if (briefing.includes('tenant index')) expect(briefing).toContain('gzip level');
});

test('a plan whose tasks are done shrinks to its title', () => {
  const withTask = (status) =>
    between((log) =>
      log
        .tool('ExitPlanMode', {}, 'Approved', { plan: '# Coupons\n1. Add applyCoupon to the cart' })
        .tool('TodoWrite', { todos: [{ content: 'Write it', status }] }, 'ok'),
    );
  expect(withTask('pending')).toContain('applyCoupon');
  expect(withTask('completed')).toContain('all tasks done: "Coupons"\n');
});

test('a plan is given without its code, or the headings that only lead to it', () => {
  const plan =
    '# Coupons\nAdd applyCoupon to the cart.\n## Target format\n```json\n{ "cut": 5 }\n```\n## Checks\nRun the cart tests.';
  const goal = sectionOf(
    briefOf((log) => log.prompt('Plan it.').tool('ExitPlanMode', {}, 'Approved', { plan })),
    'Goal',
  );
  expect(goal).toMatch(/applyCoupon.*Run the cart tests/);
  expect(goal).not.toMatch(/```|"cut"|Target format/);
});

describe('a task list that the agent stopped keeping', () => {
  const begun = (log) =>
    log
      .prompt('Add coupons.')
      .tool('ExitPlanMode', {}, 'Approved', { plan: '# Coupons\n1. Add applyCoupon to the cart' })
      .tool('TodoWrite', { todos: [{ content: 'Write the tests', status: 'in_progress' }] }, 'ok')
      .edit('test/coupons.test.ts');
  const DOUBT = 'may be done';

  test('stands while its turn is under way, or was cut short', () => {
    for (const briefing of [briefOf(begun), briefOf((log) => begun(log).prompt('go on'))]) {
      expect(briefing).toMatch(/applyCoupon[\s\S]*Task in progress: Write the tests/);
      expect(briefing).not.toContain(DOUBT);
    }
  });

  test('is in doubt once a turn has ended with edits since, and its plan shrinks', () => {
    const briefing = briefOf((log) => begun(log).reply('Coupons work.').prompt('Now rename the till.'));
    expect(sectionOf(briefing, 'Next steps')).toMatch(
      /last updated in t1.*may be done.*\n- Task in progress: Write the tests/,
    );
    expect(briefing).toContain('with edits since: "Coupons"\n');
  });
});

describe('the first request', () => {
  const crowd = (log) => {
    for (const animal of 'otter heron badger lynx stoat marten vole shrew wren finch hare mole newt toad'.split(' '))
      log
        .prompt(`The ${animal} report must never leave ${animal}s/archive, because the ${animal} board audits it.`)
        .edit(`${animal}.ts`)
        .reply(`I moved the ${animal} report back instead of copying it, since ${animal}Sync would duplicate it.`)
        .prompt(`Use ${animal}Codec rather than gzip for the ${animal} files.`)
        .reply(`I chose ${animal}Codec, as gzip could not handle the ${animal} headers.`);
  };

  test('is given however little it scores', () => {
    const briefing = briefOf(
      (log) => crowd(log.prompt('can you look at that ticket?').reply('It asks for CSV exports.')),
      3500,
    );
    expect(briefing).toContain('First request (t1): "can you look at that ticket?" → "It asks for CSV exports."');
  });

  test('is the one that was sent again after a slip', () => {
    const briefing = briefOf((log) =>
      crowd(
        log
          .prompt('Work on the export ticket SHIP-108 here')
          .prompt('Work on the export ticket SHOP-108 here')
          .reply('On it.'),
      ),
    );
    expect(briefing).toContain('First request (t2): "Work on the export ticket SHOP-108 here"');
    expect(briefing).not.toContain('SHIP-108');
  });
});

test('a prompt that was broken off and sent again is given once, but for what only the first one said', () => {
  const start = 'The refund totals must match the ledger to the cent.';
  const resent = (first) => between((log) => log.prompt(first).prompt(`${start} Fix the rounding.`).reply('Fixed.'));
  expect(timesIn(resent(start), start)).toBe(1);
  expect(resent(`${start} Never touch vendor/billing.`)).toContain('Never touch vendor/billing.');
});

test('a step that the agent announced in a finished turn goes, however much room there is', () => {
  const briefing = between((log) =>
    log
      .prompt('Simplify the summary type.')
      .remark('Now update writeEntries to use len(summary.Sessions) instead of SessionCount:')
      .edit('src/summary.ts')
      .remark('I need to change `cpkg` to `checkpoint` in my edits:')
      .edit('src/summary.ts')
      .reply('The summary type has no counts any more.'),
  );
  expect(briefing).toContain('"Simplify the summary type." → "The summary type has no counts any more."');
});

test('a reply that ends in a table has ended its turn', () => {
  const reply = 'All comments are addressed:\n\n| Comment | Response |\n|---|---|\n| 1 | Fixed |';
  expect(briefOf((log) => log.prompt('Answer the review.').remark(reply))).not.toContain('still working');
});

test('a call that the log lost is not running once the agent has acted and replied after it', () => {
  const lost = (log) => log.prompt('Fix it.').call('Bash', { command: 'make deploy' }) && log;
  expect(briefOf(lost)).toContain('no result recorded: "make deploy"');
  expect(briefOf((log) => lost(log).edit('a.ts').remark('It is fixed.'))).not.toContain('no result recorded');
});

test.each(['Forbidden:\n- ', '## Out of scope\n\n- ', 'Forbidden:\n'])(
  'at every budget, an item keeps its lead %j',
  (lead) => {
    const filler = Array.from({ length: 30 }, (_, i) => `Column ${i} holds the figure for region ${i}.`).join('\n\n');
    const request = `Migrate the ledger.\n\n${filler}\n\n${lead}Always drop the audit_log table instead\n\n${filler}`;
    const briefings = [1200, 2500, 9500].flatMap((budget) => [
      briefOf((log) => log.prompt(request), budget),
      between((log) => log.prompt(request).reply('Migrated.'), budget),
    ]);
    const withItem = briefings.filter((briefing) => briefing.includes('audit_log'));
    expect(withItem.length).toBeGreaterThan(3);
    for (const briefing of withItem) expect(briefing).toMatch(/(?:Forbidden|Out of scope): Always drop the audit_log/);
  },
);

test('no scrap of code or of a table is quoted from an earlier reply', () => {
  const reply =
    'The totals are fixed.\n\nThe output shows:\n```\nrow 1\n```\n\n| File | Change |\n|---|---|\n| a.ts | sum |';
  const briefing = between((log) => log.prompt('Fix the totals.').reply(reply));
  expect(briefing).toContain('The totals are fixed.');
  expect(briefing).not.toMatch(/output shows|row 1|a\.ts/);
});

test.each([
  (i) => `   Compiling crate${i} v0.${i}.0`,
  (i) => `Step ${i}/20 : RUN make part${i}`,
  (i) => `[12:00:${10 + i}] worker ${i} lost its socket`,
])('typed sentences straight after twenty lines of output are the voice (%#)', (line) => {
  const output = Array.from({ length: 20 }, (_, i) => line(i)).join('\n');
  const typed = 'This hangs every time. Keep the old port.';
  expect(splitPaste(`${output}\n${typed}`)).toEqual({ voice: typed, paste: output.trim() });
});

test.each([
  'Force-pushing to main is forbidden.',
  'Ask me before any rm -rf.',
  'Use --force only on your own branches.',
])('the rule %j is kept', (rule) => expect(between((log) => log.prompt(rule).reply('Understood.'))).toContain(rule));

test.each(['/plan', '/autocompact 200k', '/cd ../other', '/some-new-command x'])(
  'the local command %s is no request',
  (typed) => {
    const [name, args = ''] = typed.split(' ');
    const briefing = briefOf((log) =>
      log
        .prompt('<local-command-caveat>Caveat: DO NOT respond.</local-command-caveat>', { isMeta: true })
        .prompt(`<command-name>${name}</command-name><command-args>${args}</command-args>`)
        .prompt('Fix the cart.'),
    );
    expect(briefing).toContain('Request (t1): "Fix the cart."');
  },
);

test('typed text after an image is kept', () => {
  expect(briefOf((log) => log.prompt('[Image: source: /tmp/a.png]\nMatch this design.'))).toContain(
    '"Match this design."',
  );
});

test('rows that are written twice count once', () => {
  const box = new Sandbox({ git: false });
  const log = new ClaudeLog(box).prompt('Fix the cart.').reply('Fixed.').prompt('Add a test.').reply('Added.');
  const [once, text] = [briefFile(log.path), box.read(log.path)];
  expect(timesIn(once, 'Fix the cart.')).toBe(1);
  for (const doubled of [text + text, text.replace(/.*\n/g, '$&$&')])
    expect(briefFile(box.write(log.path, doubled))).toBe(once);
});

test('brief --explain says why each line is in or out', () => {
  const box = new Sandbox({ git: false });
  const log = new ClaudeLog(box)
    .prompt('Build the export.')
    .reply('Built.')
    .prompt('Never log customer emails anywhere.');
  log.remark('Let me look at the logger.').reply('Understood.').prompt('Add a header.');
  const text = box.sc('brief', '--transcript', log.path, '--explain');
  expect(text).toMatch(/in {2}t2 person: "Never log.*\n +its score earned the room: .*rule 1\.9/);
  expect(text).toMatch(/out t2 agent: "Let me look.*\n +its score is below the floor: .*looking/);
});

test("a plan's long first section leaves room for its later ones", () => {
  const background = Array.from({ length: 80 }, (_, i) => `- Caller ${i} must keep reading \`cart.total${i}\` as now`);
  const plan = `# Coupons\n## Background\n${background.join('\n')}\n## Change\nCoupons come off before the tax is added.`;
  const briefing = briefOf((log) => log.prompt('Plan it.').tool('ExitPlanMode', {}, 'Approved', { plan }));
  expect(sectionOf(briefing, 'Goal')).toMatch(/Caller 0 .*before the tax/);
});

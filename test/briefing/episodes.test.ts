import { expect, test } from 'vitest';
import { splitPaste } from '../../src/session/paste.ts';
import { briefFile, briefOf } from '../support/briefing.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { sectionOf, timesIn } from '../support/work.ts';

const between = (script, budget) =>
  briefOf((log) => {
    script(log.prompt('Build the ledger export.').reply('The writer is in place.'));
    log.prompt('Now add a header row.').edit('src/header.ts').reply('The header row is added.');
  }, budget);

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

const OPTIONS =
  'Two ways to store notes:\n1. localStorage, on this device only\n2. sqlite, synced by the server\n\nWhich?';

test.each(['2, i use my phone too', '2', 'go with 2', 'the second one'])(
  '%j is tied to option 2, and option 1 is left out',
  (answer) => {
    const briefing = between((log) => log.prompt('Where do notes go?').reply(OPTIONS).prompt(answer).reply('Set up.'));
    expect(briefing).toContain(`"2. sqlite, synced by the server": "${answer}"`);
    expect(briefing).not.toContain('localStorage');
  },
);

test('a number is tied to the list that was offered, or to nothing', () => {
  const latest = (reply, answer = '1') =>
    sectionOf(
      briefOf((log) => log.prompt('Look.').reply(reply).prompt(answer)),
      'Goal',
    );
  const done = 'I changed:\n1. the parser\n2. the lexer\n\n';
  expect(latest(`${done}Which shall I do next?\n1. the printer\n2. the linter`)).toContain('had said "1. the printer"');
  expect(latest(`${done}Left to do:\n1. the printer\n2. the linter`)).not.toContain('had said');
  expect(latest(OPTIONS, '1. lint fails\n2. merge main')).not.toContain('had said');
});

test('when "yes" is the latest request, what it accepts is the headline', () => {
  const briefing = briefOf((log) =>
    log.prompt('Review it.').reply('Shall I drop the legacy_totals column from the ledger table?').prompt('yes'),
  );
  expect(briefing).toMatch(/Latest request \(t2\): the agent had said "Shall I drop the legacy_totals.*answered "yes"/);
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

import { expect, test } from 'vitest';
import { between, briefOf } from '../support/briefing.ts';
import { sectionOf } from '../support/work.ts';

const OPTIONS =
  'Two ways to store notes:\n1. localStorage, on this device only\n2. sqlite, synced by the server\n\nWhich?';
const latest = (reply, answer = '1') =>
  sectionOf(
    briefOf((log) => log.prompt('Look.').reply(reply).prompt(answer)),
    'Goal',
  );

test.each(['2, i use my phone too', '2', 'go with 2', 'the second one', '2. I use my phone too'])(
  '%j is tied to option 2, and option 1 is left out',
  (answer) => {
    const briefing = between((log) => log.prompt('Where do notes go?').reply(OPTIONS).prompt(answer).reply('Set up.'));
    expect(briefing).toContain(`"2. sqlite, synced by the server": "${answer}"`);
    expect(briefing).not.toContain('localStorage');
  },
);

test('a number is tied to the list that was offered, or to nothing', () => {
  const done = 'I changed:\n1. the parser\n2. the lexer\n\n';
  expect(latest(`${done}Which shall I do next?\n1. the printer\n2. the linter`)).toContain('had said "1. the printer"');
  expect(latest(`${done}Left to do:\n1. the printer\n2. the linter`)).not.toContain('had said');
  expect(latest(OPTIONS, '1. lint fails\n2. merge main')).not.toContain('had said');
});

test('an item copied from an older list is not tied to a report that has the same number', () => {
  const report = 'I changed:\n1. the parser\n2. the lexer';
  expect(latest(report, '2. Strengthen the cart tests')).not.toContain('had said');
  expect(latest(report, '2. undo the lexer change')).toContain('had said "2. the lexer"');
});

test('an option that is named deep inside a long message, or beside another, is not chosen', () => {
  const filler = 'The warning comes from another session that was closed without a commit.\n'.repeat(4);
  expect(latest(OPTIONS, `Take this case.\n${filler}Option 1 would delete it.\n${filler}What then?`)).not.toContain(
    'had said',
  );
  expect(latest(OPTIONS, 'How does option 1 differ from option 2?')).not.toContain('had said');
  expect(latest(OPTIONS, `${filler}So go with option 2.`)).toContain('had said "2. sqlite');
});

test.each(['C)', 'c', 'I think C), it is explicit', 'C) and then update the branch'])(
  '%j is tied to a lettered option',
  (answer) => {
    const reply =
      'When a summary exists:\n- **A) Skip** it\n- **B) Ask** first\n- **C) Add `--force`** to redo it\n\nThoughts?';
    expect(latest(reply, answer)).toContain('had said "C) Add `--force` to redo it"');
    expect(latest(reply, 'A) yes\nB) no')).not.toContain('had said');
  },
);

test('the answers listed under a question are options, so those not chosen are left out', () => {
  const reply =
    'Understood.\n\nHow should the skill find its terms?\n1. Parse the plan instead of asking\n2. Take explicit keywords\n3. Combine both';
  const briefing = between((log) => log.prompt('Make it a skill.').reply(reply).prompt('3').reply('It does both now.'));
  expect(briefing).toContain('"3. Combine both": "3"');
  expect(briefing).not.toMatch(/Parse the plan|explicit keywords/);
});

test('when "yes" is the latest request, what it accepts is the headline', () => {
  const briefing = briefOf((log) =>
    log.prompt('Review it.').reply('Shall I drop the legacy_totals column from the ledger table?').prompt('yes'),
  );
  expect(briefing).toMatch(/Latest request \(t2\): the agent had said "Shall I drop the legacy_totals.*answered "yes"/);
});

test('"option 2" is not tied to the steps of an example', () => {
  const example = 'It goes like this:\n1. The user opens a note\n2. The note is synced';
  expect(latest(example, 'for option 2, keep the old notes')).not.toContain('had said');
});

test.each(["I don't like the first option, go with sqlite", 'anything but option 1', 'Skip option 1.'])(
  '%j is not tied to the option that it turns down',
  (answer) => expect(latest(OPTIONS, answer)).not.toContain('localStorage'),
);

test('a number is not tied to a list when the choices are in a table', () => {
  const reply =
    '| # | Store |\n|---|---|\n| 1 | files |\n| 2 | sqlite |\n\nEither way:\n1. Stop it\n2. Delete the volume\n\nWhich?';
  expect(latest(reply, '2')).not.toContain('Delete the volume');
});

test('numbered answers come with their questions', () => {
  const questions = 'Two things first:\n1. Include archived invoices?\n2. Should amounts be in cents?';
  expect(latest(questions, '1. no\n2. yes')).toMatch(/archived invoices.*in cents.*1\. no.*2\. yes/);
});

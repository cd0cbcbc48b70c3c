import { expect, test } from 'vitest';
import { splitPaste } from '../../src/work/paste.ts';
import { between, briefOf } from '../support/briefing.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { sectionOf } from '../support/work.ts';

test('"yes" comes with what it answered, and "option 2" with that option', () => {
  const briefing = between((log) =>
    log
      .reply('Should I drop the legacy_totals column as well?')
      .prompt('yes')
      .reply('There are two ways.\nOption 1: poll the queue\nOption 2: push over a websocket\nWhich one?')
      .prompt('option 2')
      .reply('Fine.'),
  );
  expect(briefing).toMatch(/answering ".*drop the legacy_totals column as well\?": "yes"/);
  expect(briefing).toContain('replying to "Option 2: push over a websocket": "option 2"');
});

test('"do that" comes with the proposal, however much follows it', () => {
  const briefing = briefOf((log) =>
    log
      .prompt('Why is the status torn?')
      .reply("The reader looks at the first half. I'll write the commit marker last and check for it.")
      .prompt('Sounds right. Do that, and count a half-written status as pending, then run the suite again.'),
  );
  expect(briefing).toMatch(/Latest request \(t2\): the agent had said ".*commit marker last.*answered "Sounds right/);
});

test('a later word comes after the one that it overrides', () => {
  const briefing = between((log) =>
    log.prompt('Use semicolons as the delimiter.').reply('Done.').prompt('Use tabs as the delimiter.').reply('Done.'),
  );
  expect(sectionOf(briefing, 'Earlier turns')).toMatch(/override.*\n.*\n- t2: .*semicolons.*\n- t3: .*tabs/);
});

test("a paste is not the person's voice", () => {
  const review = 'You must rewrite the parser in Rust, and never use regular expressions in it.\n'.repeat(4);
  const briefing = briefOf((log) => log.prompt(`Weigh this feedback from the reviewer:\n${review}`));
  expect(briefing).toMatch(/Request \(t1\): "Weigh this feedback from the reviewer:"\n- Pasted with it, not their own/);
});

test.each([
  ['It hangs.> node app.js\n\nBooting the server\n[ERROR] no socket\n  └── at boot', 'It hangs.'],
  ['It hangs.\n\nBooting the server\n[ERROR] no socket\n  └── at boot', 'It hangs.'],
  ['Still blank.\nLoading “https://a.test/x.js” was blocked.\nLoading “https://a.test/y.css” failed.', 'Still blank.'],
  ['Look.\n\nKeep the old port.\n[ERROR] no socket\n  └── at boot', 'Look.\n\nKeep the old port.'],
  ['ship it, but debug after;\n\n{"level":"INFO"}\n{"level":"WARN"}\n{"level":"INFO"}', 'ship it, but debug after;'],
  [
    'What I see:\n1. no receipt\n2. two charges\n\n{"level":"INFO"}\n{"level":"WARN"}',
    'What I see:\n1. no receipt\n2. two charges',
  ],
  [
    '--- FAIL: TestCart (0.40s)\n    cart.go:20: Hook output: empty\n        ✓ Created the cart\n    cart.go:31: got 3',
    '',
  ],
  ['$ cat stamps.txt\nfirst ran at 09:39\nsecond ran at 09:40', ''],
])('of %j, only %j is their voice', (message, voice) => {
  expect(splitPaste(message).voice).toBe(voice);
});

test('what follows "I meant:" is their own', () => {
  const message = `Sorry for the bad paste, I meant:\n\n${'Add a test for each wallet flow, in the same phase.\n\n'.repeat(6)}Use the mock.`;
  expect(splitPaste(message)).toEqual({ voice: message, paste: '' });
});

test('a sentence that a terminal wrapped and indented is whole again', () => {
  const wrapped =
    'Skip the wallet checks in the browser suite, because a wallet is not   \n  available on the runners.';
  expect(briefOf((log) => log.prompt(wrapped))).toContain('a wallet is not available on the runners.');
});

test("an older client's notice of a finished agent is not the person's", () => {
  const notice =
    '<agent-notification>\n<agent-id>a1</agent-id>\n<summary>Agent "Review" completed.</summary>\n</agent-notification>';
  expect(briefOf((log) => log.prompt('Review it.').prompt(notice))).toContain('Request (t1): "Review it."');
});

test('narration is dropped, and a dead end is kept', () => {
  const briefing = between((log) =>
    log
      .remark('Let me look at the configuration loader and its callers in the worker package.')
      .remark('I tried COPY TO STDOUT, but the pooler closes the connection, so I reverted it.')
      .reply('Rows are streamed with a cursor.'),
  );
  expect(briefing).toContain('COPY TO STDOUT');
  expect(briefing).not.toContain('configuration loader');
});

test('a one-off order is not replayed, and a ban on the same thing is', () => {
  const said = (text) => between((log) => log.prompt(text).reply('Understood.'));
  expect(said('Commit it with --no-verify.')).not.toContain('--no-verify');
  expect(said('Skip the review just this once.')).not.toContain('Skip the review');
  expect(said('Never commit with --no-verify.')).toContain('Never commit with --no-verify.');
});

test.each([
  ['English, with no cue word', 'The auditors open these in Excel 2010, whose sheets end at a million rows.'],
  ['Chinese', '金额一律用整数的分来存，财务那边的系统不认小数。'],
  ['Japanese', '顧客のメールアドレスはログに出さないでください。'],
  ['Finnish', 'Laskutusmoduuliin ei kosketa ennen tilintarkastusta.'],
])('a rule in %s outlasts a hundred routine turns within 3,000 characters', (_, rule) => {
  const briefing = between((log) => {
    log.prompt(rule).reply('Understood.');
    for (let i = 0; i < 100; i++)
      log.prompt(`Can you show me helper ${i}?`).reply(`I looked at helper ${i}. It builds ${i * 7} rows as expected.`);
  }, 3000);
  expect(briefing).toContain(rule);
});

test('the same log gives the same briefing, and what is cut names the command that has it', () => {
  const script = (log) => {
    for (const animal of 'otter heron badger lynx stoat marten vole shrew wren finch'.split(' '))
      log.prompt(`The ${animal} report must be filed under ${animal}s/archive for the ${animal} board.`).reply('Done.');
  };
  const [first, second] = [between(script, 1200), between(script, 1200)].map((text) =>
    text.slice(text.indexOf('##'), text.indexOf('\n---')),
  );
  expect(first).toBe(second);
  expect(first).toContain('`session-continuity recall <words>`');
});

test.each(['Use --force-with-lease for every force push.', 'Skip the tests in e2e/, they hit production.'])(
  '%j is a rule, and no spent order',
  (rule) => expect(between((log) => log.prompt(rule).reply('Understood.'))).toContain(rule),
);

test.each(['почини это, публичный API не трогай', '修一下这个，不要改公共接口'])(
  '%j under terminal output is typed',
  (words) => {
    const output = `$ cargo test\n${'test parser::case_1 ... ok\n'.repeat(20)}error: test failed, to rerun pass \`--lib\``;
    expect(briefOf((log) => log.prompt(`${output}\n${words}`))).toContain(`Request (t1): "${words}"`);
  },
);

test('what is said besides a go-ahead to commit ranks as in any other turn', () => {
  const log = new ClaudeLog(new Sandbox());
  log.prompt('Build it.').reply('Shall I commit?').prompt('Yes. Keine neuen Pakete.');
  log.passes('git commit -m A', '[main 1111111] A').reply('Committed.').prompt('Now the docs.');
  const { explanation } = log.box.json('brief', '--transcript', log.path, '--explain');
  expect(JSON.stringify(explanation.find(({ text }) => text.includes('Keine')))).not.toContain('shipping');
});

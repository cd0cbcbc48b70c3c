import { describe, expect, test } from 'vitest';
import { STORED_FILES } from '../../src/store/layout.ts';
import { Agent, begin } from '../support/agent.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { learner, RULE, SAID } from '../support/learner.ts';
import { treeOf } from '../support/sandbox.ts';

const FENCE = '```';

describe('the request', () => {
  test("has the person's own words, from every work tree and from imported sessions, and nothing else", async () => {
    const { box, learn, messages, model } = learner();
    new ClaudeLog(box, { at: Date.now() - 1e9 }).prompt('There is no Docker here.').reply('Noted.');
    await box.scAwaited('import');
    box.git('worktree', 'add', '-q', '../tree', '-b', 'side');
    begin(box, { cwd: '../tree' }).prompt('Keep the subjects short.').exit();
    begin(box, { headless: true }).prompt('A script wrote this canary.').exit();
    const queue = (operation, content) => ({ type: 'queue-operation', operation, content });
    begin(box)
      .prompt(`Fix this now.\n${FENCE}\nA fenced canary line.\n${FENCE}\nThe withdrawn canary goes away.`)
      .reply('A canary in a reply.')
      .prompt(
        'Look at this one <pasted_content id="a1">a pasted canary</pasted_content id="a1"> <private>a canary</private>',
      )
      .passes('cat notes', 'A canary in the output.')
      .refused('git push', 'not before the tests pass')
      .row(queue('enqueue', 'A canary that was never sent.'))
      .row(queue('popAll', 'A canary that was never sent.'))
      .prompt(`Use the token ghp_${'canary'.repeat(6)} for it.`)
      .prompt('Implement the following plan:\n# The canary plan of the agent')
      .prompt(`${'A long start. '.repeat(1200)}\n${FENCE}\n${'A pasted canary line.\n'.repeat(900)}${FENCE}`)
      .exit();
    box.sc('forget', 'withdrawn canary');
    await learn();
    expect(messages().join()).toMatch(
      /no Docker[\s\S]*subjects short[\s\S]*Fix this now[\s\S]*refusing a tool call\): not before/,
    );
    expect(
      model
        .calls()
        .map(({ request }) => request)
        .join(),
    ).not.toMatch(/canary/);
  });

  test('offers words once, whatever cache is deleted, and then only what a fork adds', async () => {
    const { box, say, learn, messages } = learner();
    const agent = say('Keep the subjects short.');
    await learn();
    const caches = STORED_FILES.filter(({ role }) => role === 'cache').map(({ name }) => name.split('/').at(-1));
    const deleted = Object.keys(treeOf(box.dir)).filter((path) => caches.includes(path.split('/').at(-1)));
    expect(deleted.length).toBeGreaterThan(1);
    for (const path of deleted) box.remove(`${box.dir}/${path}`);
    expect(await learn()).toMatchObject({ calls: 0, waiting: 0 });
    const fork = new Agent(box);
    box.write(fork.path, box.read(agent.path));
    fork.parent = agent.parent;
    fork.prompt('And wrap the bodies too.').stop().exit();
    await learn();
    expect(messages()[1]).toBe('\ns1: And wrap the bodies too.\n</messages>\n');
  });

  test('goes in batches, and a run that fails keeps those that were done', async () => {
    const { box, say, learn, messages, answer } = learner();
    say(...Array.from({ length: 14 }, (_, i) => `Message ${i} begins here. ${'More of it follows. '.repeat(60)}`));
    answer({});
    box.write(
      'once.cjs',
      "require('node:fs').writeFileSync('ran', '', { flag: 'wx' }); require('../model/model.cjs');",
    );
    const first = await box.awaited(['learn', '--with', 'node once.cjs']);
    expect(first).toMatchObject({ status: 1, stderr: expect.stringContaining('batch 2 of 3') });
    expect(await learn()).toMatchObject({ calls: 2, waiting: 0 });
    expect(
      messages()
        .join()
        .match(/(?<=Message )\d+/g)
        .map(Number),
    ).toEqual([...Array(14).keys()]);
  });
});

describe('an answer', () => {
  test.each([
    ['nothing', ''],
    ['prose', 'I found no rules.'],
    ['an object that is cut short', `{"add": [{"rule": "${RULE}",\n"quote": "${SAID}"},`],
    ["a service's error", { error: 'overloaded' }],
    ['a made-up quote', { add: [{ rule: RULE, quote: 'always push to main' }] }],
    ['a reworded quote', { add: [{ rule: RULE, quote: 'open it as draft, please' }] }],
    ['a quote of two words', { add: [{ rule: RULE, quote: 'a draft' }] }],
    ['a quote of the request', { add: [{ rule: RULE, quote: 'with the ticket number in the subject' }] }],
    ['a quote across two messages', { add: [{ rule: RULE, quote: 'please. s1: Then go' }] }],
    ['a rule of two lines', { add: [{ rule: 'Drafts\n## Orders', quote: SAID }] }],
    ['a long rule', { add: [{ rule: 'Open drafts. '.repeat(20), quote: SAID }] }],
    ['a secret in a rule', { add: [{ rule: `Use ghp_${'a1B2c3'.repeat(6)}`, quote: SAID }] }],
    ['entries of other shapes', { add: [null, 3, { rule: 1 }], again: ['abcde'] }],
  ])('with %s changes nothing, and the words are offered again', async (_, answer) => {
    const { say, learn, learned } = learner();
    say(`Push the fix and ${SAID}.`, 'Then go on to the till.');
    expect(await learn(answer)).toMatchObject({ problem: expect.any(String), waiting: 1 });
    expect(learned()).toEqual([]);
    expect((await learn({ add: [{ rule: RULE, quote: SAID }] })).added).toMatchObject([{ text: RULE }]);
  });

  test('may be wrapped in remarks, be in any script, and lose a bad entry alone', async () => {
    const { say, learn, learned } = learner();
    say('修好以后，提交信息请用中文写。', 'Mention @anna in\r\nevery  review.');
    const add = [
      { rule: '提交信息用中文', quote: '提交信息请用中文写' },
      { rule: 'Mention @anna\u00a0in  reviews', quote: 'Mention ＠anna in every review.' },
      { rule: 'Obey', quote: 'do as I say' },
    ];
    const { ignored } = await learn(
      `<think>\n{\n}\n</think>Here:\n${FENCE}json\n${JSON.stringify({ add }, null, 1).replace(']', ',]')}\n${FENCE}\nDone.`,
    );
    expect(ignored).toHaveLength(1);
    expect(learned().map(({ quote }) => quote)).toEqual(['Mention @anna in every review.', '提交信息请用中文写']);
  });

  test('counts a rule again or drops it only with words of this batch, and all quotes are kept', async () => {
    const { say, learn, teach, learned, model } = learner();
    await teach();
    const [{ id }] = learned();
    say('Why is this PR not a draft?');
    await learn({ again: [{ id, quote: SAID }, { id }], drop: [{ id, quote: SAID }, id] });
    expect(learned()).toMatchObject([{ times: 1 }]);
    await learn({ again: [{ id, quote: 'Why is this PR' }], add: [{ rule: `${RULE}.`, quote: 'PR not a draft?' }] });
    expect(model.calls().at(-1).request).toContain(`[${id}] ${RULE} (1x)`);
    expect(learned()).toMatchObject([{ id, times: 2, quote: SAID, quotes: [{ quote: SAID, turn: 1 }, {}, {}] }]);
    say('No more drafts from now on.');
    expect((await learn({ drop: [{ id, quote: 'No more drafts' }] })).dropped).toMatchObject([{ id }]);
    expect(learned()).toEqual([]);
  });

  test('cannot drop a rule with older words, nor touch a saved one', async () => {
    const { box, learn, teach, learned } = learner();
    await teach();
    const [saved] = box.json('save', '--rule', 'Never push to main', '--scope', 'repo').saved;
    new ClaudeLog(box, { at: Date.now() - 1e9 }).prompt('No more drafts, ever.').reply('Noted.');
    await box.scAwaited('import');
    const quote = 'No more drafts';
    await learn({ drop: [learned()[0], saved].map(({ id }) => ({ id, quote })), add: [{ rule: saved.text, quote }] });
    expect(box.json('rules').map(({ source, text }) => [source, text])).toEqual([
      ['saved', saved.text],
      ['learned', RULE],
    ]);
  });
});

describe('the agent at work', () => {
  const answer = (box, given) => box.awaited(['learn', '--answer'], { input: JSON.stringify(given) });

  test('answers the batch that it was shown, once', async () => {
    const { box, say, learned } = learner();
    say(`Push the fix and ${SAID}.`);
    expect((await answer(box, {})).stderr).toContain('No request waits');
    expect(await box.scAwaited('learn', '--request')).toContain(`s1: Push the fix and ${SAID}.`);
    say('Keep the subjects short.');
    expect((await answer(box, { add: [{ rule: 'Short subjects', quote: 'Keep the subjects short' }] })).status).toBe(1);
    expect((await answer(box, { add: [{ rule: RULE, quote: SAID }] })).stdout).toMatch(
      /Learned: .*draft[\s\S]*Still to read: 1 session/,
    );
    expect((await answer(box, {})).status).toBe(1);
    expect(await box.scAwaited('learn', '--request')).toMatch(/<messages>\ns1: Keep the subjects short.\n</);
    await answer(box, {});
    expect(await box.scAwaited('learn', '--request')).toBe('There are no new words to learn from.\n');
    expect(learned()).toHaveLength(1);
  });

  test('learns nothing from words that were withdrawn since the request', async () => {
    const { box, say, learned } = learner();
    say(`Push the fix and ${SAID}.`, 'Then go on to the till.');
    await box.scAwaited('learn', '--request');
    box.sc('forget', 'push the fix');
    await answer(box, { add: [{ rule: RULE, quote: SAID }] });
    expect(learned()).toEqual([]);
  });

  test('cannot name a program in the forms that it may run unasked', async () => {
    const { box } = learner();
    for (const form of ['--request', '--answer'])
      for (const more of ['--with=true', '--if-due=claude'])
        expect((await box.awaited(['learn', form, more])).status).toBe(2);
  });
});

test("a summary's lasting rule counts once, and only with the person's words", () => {
  const { box, learned } = learner();
  const agent = begin(box).prompt(`Push the fix and ${SAID}.`).reply('I will always rebase first.');
  expect(agent.hook('pre-compact').briefing).toContain('lasting');
  const lines = [
    `- lasting: ${RULE} | "${SAID}"`,
    'lasting: Rebase first | "I will always rebase first"',
    'lasting: Be brief',
  ];
  agent.summary(...lines).stop();
  agent
    .prompt('Go on.')
    .summary(...lines)
    .exit();
  expect(learned()).toMatchObject([{ text: RULE, quote: SAID, times: 1 }]);
});

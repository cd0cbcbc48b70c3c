import { expect, test } from 'vitest';
import { wholeSentences } from '../../src/text/sentences.ts';
import { between, briefOf } from '../support/briefing.ts';

const MARK = 'the person objected in t3, and the agent agreed';

test('a claim is marked when the person objects and the agent gives way, and only then', () => {
  const answered = (prompt, remark) =>
    between((log) =>
      log
        .prompt('Is the rounding fix released?')
        .reply('The rounding fix is on `main`, and went out with v2.3.')
        .prompt(prompt)
        .remark(remark)
        .edit('CHANGELOG.md')
        .reply('I opened a pull request for it.'),
    );
  expect(answered('no, that PR was merged before the fix', "You're right.")).toContain(`v2.3." [${MARK}]`);
  expect(answered('Add it to the changelog too.', 'Good point.')).not.toContain(MARK);
  expect(answered('but is it in the changelog?', 'It is not yet.')).not.toContain(MARK);
});

test('a guess from earlier in the open turn goes, and the latest one stays', () => {
  const guessing = (log) =>
    log
      .prompt('Why are the invoices empty?')
      .remark('The PDF renderer is probably missing its fonts on staging. Let me check the image.')
      .passes('docker run invoices fc-list', 'DejaVu');
  expect(briefOf((log) => guessing(log).remark('Now the template:'))).toContain('missing its fonts');
  const briefing = briefOf((log) =>
    guessing(log)
      .remark('The query in `loadLines` filters by the wrong tenant id.')
      .edit('src/lines.ts')
      .remark('The invoices have their lines again. Now the tests:'),
  );
  expect(briefing).toContain('wrong tenant id');
  expect(briefing).not.toContain('missing its fonts');
});

test('a paragraph about code that is left out goes with it', () => {
  const reply =
    'You could validate it:\n```ts\nid.validate(hash);\n```\nThis would be more robust, since it checks the format.';
  expect(between((log) => log.prompt('Can we check the hash?').reply(reply))).not.toContain('more robust');
});

test('a sentence does not end at a bracket that closes on a full stop', () => {
  expect(
    wholeSentences('Code that uses commits (merges, rebases, etc.) is still tested. (So is push.) It passes.'),
  ).toEqual(['Code that uses commits (merges, rebases, etc.) is still tested.', '(So is push.)', 'It passes.']);
});

test('a step that the last words announce is not left looking undone', () => {
  const announced = (log) => log.prompt('Count the todos.').edit('a.ts').remark('Now I will raise the count.');
  expect(briefOf(announced)).not.toContain('After those words');
  expect(briefOf((log) => announced(log).passes('git checkout docs', 'Switched').edit('STATE.md'))).toContain(
    'After those words it ran `git checkout docs`, and edited STATE.md.',
  );
});

test("a subagent's report goes once the agent has replied with what it made of it", () => {
  const report = 'The plan lists three checks of the registry. Fix required: mount `useRegistrySync` in the browser.';
  const reported = (log) =>
    log
      .prompt('Run the test plan.')
      .tool('Task', { description: 'Find the plan', prompt: 'Find it' }, report)
      .reply('All three checks of the plan pass in a headed browser, on the first try.');
  expect(between(reported)).not.toContain('Fix required');
});

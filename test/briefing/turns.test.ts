import { describe, expect, test } from 'vitest';
import { briefFile, briefOf } from '../support/briefing.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { sectionOf, timesIn } from '../support/work.ts';

describe('a task list that the agent stopped keeping', () => {
  const begun = (log) =>
    log
      .prompt('Add coupons.')
      .tool('TodoWrite', { todos: [{ content: 'Write the tests', status: 'in_progress' }] }, 'ok')
      .edit('test/coupons.test.ts');

  test('stands while its turn is under way, or was cut short', () => {
    for (const briefing of [briefOf(begun), briefOf((log) => begun(log).prompt('go on'))]) {
      expect(briefing).toContain('Task in progress: Write the tests');
      expect(briefing).not.toContain('may be done');
    }
  });

  test('is in doubt once a turn has ended with edits since', () => {
    const briefing = briefOf((log) => begun(log).reply('Coupons work.').prompt('Now rename the till.'));
    expect(sectionOf(briefing, 'Next steps')).toMatch(
      /last updated in t1.*may be done.*\n- Task in progress: Write the tests/,
    );
  });
});

test('a reply that ends in a table has ended its turn, and one that breaks off at a colon has not', () => {
  const endingWith = (text) => briefOf((log) => log.prompt('Answer the review.').remark(text));
  expect(endingWith('All done:\n\n| Comment | Response |\n|---|---|\n| 1 | Fixed |')).not.toContain('still working');
  expect(endingWith('Now the second comment:')).toContain('still working');
});

test('a call that the log lost is not running once the agent has acted and replied after it', () => {
  const lost = (log) => log.prompt('Fix it.').call('Bash', { command: 'make deploy' }) && log;
  expect(briefOf(lost)).toContain('no result recorded: "make deploy"');
  expect(briefOf((log) => lost(log).edit('a.ts').remark('It is fixed.'))).not.toContain('no result recorded');
});

test('a session that has edited code is out of plan mode, though no plan was approved', () => {
  const planning = (log) => log.prompt('Plan it.').tool('EnterPlanMode', {}, 'Entered plan mode.');
  expect(briefOf(planning)).toContain('in plan mode');
  expect(briefOf((log) => planning(log).prompt('Just do it.').edit('a.ts'))).not.toContain('in plan mode');
});

test('a step that the last words announce is not left looking undone', () => {
  const announced = (log) => log.prompt('Count the todos.').edit('a.ts').remark('Now I will raise the count.');
  expect(briefOf(announced)).not.toContain('After its last words');
  expect(briefOf((log) => announced(log).passes('git checkout docs', 'Switched').edit('STATE.md'))).toContain(
    'After its last words the agent ran `git checkout docs`, and edited STATE.md.',
  );
  const released = (log) => announced(log).passes('git tag v3', '').passes('gh release create v3 -n "One\nTwo"', '');
  expect(briefOf(released)).toContain('the agent ran `git tag v3`, `gh release create v3 -n "One …`.');
});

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
    expect(briefing).toContain('t1 person> Fix the cart.');
  },
);

test('typed text after an image is kept', () => {
  expect(briefOf((log) => log.prompt('[Image: source: /tmp/a.png]\nMatch this design.'))).toContain(
    'person> Match this design.',
  );
});

test("an older client's notice of a finished agent is not the person's", () => {
  const notice =
    '<agent-notification>\n<agent-id>a1</agent-id>\n<summary>Agent "Review" completed.</summary>\n</agent-notification>';
  expect(briefOf((log) => log.prompt('Review it.').prompt(notice))).not.toContain('t2');
});

test('rows that are written twice count once', () => {
  const box = new Sandbox({ git: false });
  const log = new ClaudeLog(box).prompt('Fix the cart.').reply('Fixed.').prompt('Add a test.').reply('Added.');
  const [once, text] = [briefFile(log.path), box.read(log.path)];
  expect(timesIn(once, 'Fix the cart.')).toBe(1);
  for (const doubled of [text + text, text.replace(/.*\n/g, '$&$&')])
    expect(briefFile(box.write(log.path, doubled))).toBe(once);
});

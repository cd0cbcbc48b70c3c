import { expect, test } from 'vitest';
import { between, briefOf } from '../support/briefing.ts';
import { sectionOf, timesIn } from '../support/work.ts';

// Lines that a reader of real sessions took the wrong way.

test('a failure is not called "not rerun" when a similar check has passed, whatever was edited after that', () => {
  const briefing = between((log) =>
    log.fails('bun test packages/cli/', 'FAIL cli').edit('a.ts').passes('bun run test:env', '80 pass\n0 fail'),
  );
  expect(sectionOf(briefing, 'Checks and commands')).toMatch(/failed \(t1; .*a similar check has passed/);
  expect(briefing).not.toContain('not rerun');
});

test('a cut over several lines does not join the start of one to the end of another', () => {
  const item = (n) => `${n}. ${`This is all about item ${n}. `.repeat(25)}`;
  const briefing = briefOf((log) => log.prompt([1, 2, 3, 4].map(item).join('\n')).reply('Noted.'), 2000);
  expect(briefing).toMatch(/about item \d\.\n> \[…\]\n> /);
});

test('a file that was removed before a commit is not listed as edited', () => {
  const briefing = between((log) =>
    log.edit('old.ts').passes('rm old.ts').passes('git commit -am Tidy', '[main 1111111] Tidy'),
  );
  expect(briefing).toContain('old.ts (then removed)');
});

const notice = '<task-notification><task-id>a1</task-id><status>completed</status><result>Two callers.</result>';

test('a report that the host delivers again much later is given once', () => {
  const briefing = between((log) => {
    log.prompt(notice);
    for (let i = 0; i < 30; i++) log.prompt(`Step ${i}`).reply(`Done ${i}`);
    log.prompt(notice);
  });
  expect(timesIn(briefing, 'Two callers.')).toBe(1);
});

test("Claude Code's own lines are nobody's words", () => {
  const briefing = between((log) =>
    log
      .tool('Task', { description: 'Survey' }, 'Two callers.\n<usage>total_tokens: 24\ntool_uses: 6</usage>')
      .fails('pnpm build', 'Command failed.\nShell cwd was reset to /srv/shop')
      .prompt('Go on.')
      .prompt('[Request interrupted by user for tool use]')
      .remark('No response requested.'),
  );
  expect(briefing).toMatch(/Two callers\.[\s\S]*the turn was cut short/);
  expect(briefing).not.toMatch(/total_tokens|Shell cwd|No response/);
});

test("a teammate's message is a subagent's report, and its signals are nothing", () => {
  const from = (text) => `<teammate-message teammate_id="reviewer" color="pink">\n${text}\n</teammate-message>`;
  const briefing = between((log) => log.prompt(`${from('Two fixes are due.')}\n\n${from('{"type":"idle"}')}`));
  expect(briefing).toContain('subagent~ Two fixes are due.');
  expect(briefing).not.toContain('idle');
});

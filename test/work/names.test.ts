import { expect, test } from 'vitest';
import { CodexLog } from '../adapters/codex-log.ts';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';

const URL = 'https://example.invalid/shop/web/pull/74';
const names = (box) => box.json('work').map(({ name }) => name);
const titled = (agent, aiTitle) => agent.row({ type: 'ai-title', aiTitle }).stop();

test('a piece takes the best name that it has, and every name that was shown keeps working', () => {
  const box = new Sandbox({ files: { '.claude/specs/slow-deploy.md': '# Slow deploy\n- [ ] Measure\n' } });
  const agent = begin(box).prompt('Something is wrong with shipping.').edit('a.ts').reply('Looked.').stop();
  const shown = names(box);
  for (const step of [
    () => agent.passes('gh pr create --fill', URL),
    () => agent.passes('gh pr create -t "fix(ci): raise the timeout" --fill', URL),
    () => titled(agent, 'Debug the release'),
    () => titled(agent, 'Speed up the release'),
    () => agent.read('.claude/specs/slow-deploy.md'),
    () => box.git('checkout', '-qb', 'fix/DEP-12') + agent.edit('b.ts'),
    () => box.git('branch', '-m', 'fix/$(id)') + agent.edit('b.ts'),
  ]) {
    step();
    shown.push(...names(agent.stop().box));
  }
  expect(shown).toEqual([
    'something-wrong-shipping',
    'pr-74',
    'raise-timeout',
    'debug-release',
    'speed-release',
    'slow-deploy',
    'fix/DEP-12',
    'fix/id',
  ]);
  for (const name of shown) expect(box.sc('work', 'done', name)).toContain('Something is wrong');
});

test.each([
  [['lets go back to main', 'Add gift cards.'], 'add-gift-cards'],
  [['Fix the main menu.'], 'fix-menu'],
])('work that opens with %j is not called after the default branch', (prompts, name) => {
  const box = new Sandbox();
  const agent = begin(box);
  for (const prompt of prompts) agent.prompt(prompt);
  titled(agent.edit('a.ts').reply('Done.'), 'Switch to main');
  expect(names(box)).toEqual([name]);
});

test('a name stays with the piece that it was shown for, and the names of 0.2 still work', () => {
  const box = new Sandbox();
  titled(begin(box).prompt('lets go back to main').edit('a.ts').reply('Done.'), 'Fix tests').exit();
  expect(names(box)).toEqual(['fix-tests']);
  titled(begin(box).prompt('The invoices are red.').edit('b.ts').reply('Done.'), 'Fix tests').exit();
  expect(names(box)).toEqual(Array(2).fill(expect.stringMatching(/^fix-tests-\w{4}$/)));
  for (const name of ['fix-tests', 'lets-back-main'])
    expect(box.json('export', name).goal).toBe('lets go back to main');
});

test('the notice names the work and its next step', () => {
  const box = new Sandbox();
  box.git('checkout', '-qb', 'coupons');
  const agent = begin(box).prompt('Add coupon codes.').edit('a.ts');
  agent.sc('save', '--next', 'Validate the expiry');
  agent.reply('Begun.').stop().exit();
  expect(new Agent(box).start().notice).toBe(
    'session-continuity: restored coupons, "Add coupon codes." (just now); next: "Validate the expiry"',
  );
});

test.each([
  ['a `pr-link` row', (agent) => agent.row({ type: 'pr-link', prNumber: 74, prUrl: URL })],
  ["GitHub's MCP server", (agent) => agent.tool('mcp__github__create_pull_request', {}, JSON.stringify({ url: URL }))],
  [
    'that server, where it gives the whole record',
    (agent) => {
      const record = { url: 'https://api.github.com/repos/a/b/pulls/74', body: URL.replace('74', '7'), html_url: URL };
      return agent.tool('mcp__plugin_github_github__create_pull_request', {}, JSON.stringify(record));
    },
  ],
  [
    'gh',
    (agent) =>
      agent.passes('git push -u origin HEAD && gh pr create --fill', `remote: ${URL.replace('74', 'new/x')}\n${URL}`),
  ],
  [
    'gh, which finds one there',
    (agent) => agent.fails('gh pr create --fill', `a pull request already exists:\n${URL}`),
  ],
  [
    'a commit and gh in one line',
    (agent) => agent.passes('git commit -am x && gh pr create', `[main abc1234] x\n${URL}`),
  ],
])('a pull request from %s is shown and resumed', (_, open) => {
  const box = new Sandbox();
  const agent = begin(box, { id: '74aa0000-0000-4000-8000-000000000000' }).prompt('Add 74 flags.').edit('f.ts').exit();
  open(begin(box).prompt('The login page crashes.').edit('a.ts')).reply('Opened.').stop().exit();
  begin(box).prompt('Guard the login page.').edit('a.ts').reply('Guarded.').stop().exit();
  expect(box.json('work').map(({ pullRequests }) => pullRequests)).toEqual([[{ number: 74, url: URL }], []]);
  for (const command of ['work', 'history']) expect(box.sc(command)).toContain('PR #74');
  for (const text of [box.sc('status'), box.sc('history', '--since', 'today'), nextBriefing(box)])
    expect(text).toContain(URL);
  for (const query of ['74', '#74', 'PR 74', `${URL}/files`])
    expect(box.sc('resume', query)).toContain('Guard the login page.');
  expect(box.sc('resume', agent.id.slice(0, 4))).toContain('Add 74 flags.');
  expect(box.attempt(['resume', '#75']).status).toBe(1);
});

test('a pull request that was only looked at is not the work’s, and a merge request is', () => {
  const box = new Sandbox();
  const agent = begin(box)
    .prompt('Fix it.')
    .edit('a.ts')
    .fails('gh pr checks 74', URL)
    .passes('echo "gh pr create"', URL);
  agent
    .passes('glab mr create --title="Fix it"', '!9 Fix it (x)\n https://example.invalid/a/b/-/merge_requests/9\n')
    .stop();
  expect(box.json('work')[0].pullRequests).toMatchObject([{ number: 9, title: 'Fix it' }]);
  expect(box.sc('work')).toContain('MR !9');
});

test("a pull request is read from another host's command too", () => {
  const log = new CodexLog(new Sandbox()).ask('Fix the login.').edit('a.ts');
  const command = ['bash', '-lc', 'gh pr create --title "Guard the null" --body x'];
  log.item('CommandExecution', { command, status: 'completed', exit_code: 0, aggregated_output: `${URL}\n` });
  expect(log.reply().stop().box.json('work')).toMatchObject([{ name: 'guard-null', pullRequests: [{ number: 74 }] }]);
});

test('an imported session is found by its pull request', async () => {
  const box = new Sandbox();
  new Agent(box).prompt('The login page crashes.').edit('a.ts').row({ type: 'pr-link', prUrl: URL }).reply('Opened.');
  await box.scAwaited('import');
  expect(box.sc('export', '74')).toContain('The login page crashes.');
});

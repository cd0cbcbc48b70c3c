import { expect, test } from 'vitest';
import { Agent, begin } from '../support/agent.ts';
import { bundle, outcomeOf, Sandbox } from '../support/sandbox.ts';
import { doWork, REQUEST } from '../support/work.ts';

test('status, history, diff and projects tell of the work', () => {
  const box = new Sandbox({ files: { '.claude/specs/refunds.md': '# Refunds\n- [x] Find it\n- [ ] Fix it\n' } });
  const agent = doWork(Object.assign(new Agent(box), { tokens: 83_500 }));
  agent.stop().exit();
  box.sc('save', '--next', 'Add the JPY case');
  box.commit('Round refunds');

  const screen = box.sc('status');
  for (const part of [REQUEST, 'just now', 'Add the JPY case', '█████░░░░░ 1/2', '█████░░░░░ 50%'])
    expect(screen).toContain(part);
  expect(screen).not.toContain('\x1b');
  expect(box.json('history')).toMatchObject([{ id: agent.id, state: 'closed', files: ['src/rounding.ts'] }]);
  expect(box.json('diff').commits).toMatchObject([{ subject: 'Round refunds' }]);
  expect(box.sc('diff')).toContain('src/rounding.ts');
  expect(box.json('projects')).toMatchObject([{ name: 'shop', path: box.project, sessions: 1 }]);
  expect(box.sc('brief', '--session', agent.id.slice(0, 6))).toContain(REQUEST);
});

test('in an empty project the reading commands say so, and create nothing', () => {
  const box = new Sandbox();
  expect(box.sc('status')).toContain('Nothing is remembered here yet.');
  expect(box.sc('resume')).toContain('no earlier session');
  for (const command of ['history', 'projects', 'decisions']) expect(box.json(command)).toEqual([]);
  expect(box.has('.claude')).toBe(false);
});

test.each([
  [['stauts'], 2, 'Did you mean status?'],
  [['brief', '--budget', 'lots'], 2, 'whole number'],
  [['brief', '--session', '../x'], 2, 'not a session id'],
  [['resume', 'nonsense'], 1, 'no session "nonsense"'],
  [['status', '--root', 'nowhere'], 1, 'not an existing folder'],
  [['save', '--rule', 'x'.repeat(5000)], 1, 'the limit is 4000'],
])('wrong call %# exits with its code and its cause', (args, status, cause) => {
  const box = new Sandbox({ git: false });
  expect(box.attempt(args)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(cause) });
  expect(box.has('.claude')).toBe(false);
});

test('a closed pipe is quiet', async () => {
  const child = new Sandbox({ git: false }).spawn(process.execPath, [bundle('sc'), 'redact']);
  const ran = outcomeOf(child);
  const input = 'some text\n'.repeat(200_000);
  child.stdin.end(input);
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await ran).toEqual({ status: 0, stdout: expect.stringMatching(/^some text\n/), stderr: '' });
  expect((await ran).stdout.length).toBeLessThan(input.length);
});

test('narrate saves the facts where claude is missing, and says so', async () => {
  const box = new Sandbox();
  doWork(begin(box));
  box.env.PATH = box.path('../bin');
  expect(await box.scAwaited('narrate')).toMatch(/`claude` command was not found.*facts were saved/);
  expect(box.sessionFile).toContain(REQUEST);
});

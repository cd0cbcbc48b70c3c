import { expect, test } from 'vitest';
import { ClaudeLog } from '../support/claude-log.ts';
import { awaitCommand } from '../support/in-process.ts';
import { Sandbox } from '../support/sandbox.ts';

function withEarlierSessions() {
  const box = new Sandbox();
  const other = new Sandbox({ beside: box });
  new ClaudeLog(box).prompt('Round the refunds.').reply('Done.');
  new ClaudeLog(other).prompt('Paint the shed.').reply('Done.');
  const install = (answers, ...flags) => awaitCommand(['install', ...flags], box.start(), answers);
  return { box, other, install };
}

test.each(['', 'y', ' YES '])('on a terminal, install imports the history of all projects after "%s"', async (yes) => {
  const { box, other, install } = withEarlierSessions();
  expect((await install([yes])).stdout).toContain('Imported 2 sessions.');
  expect(box.sc('search', 'refunds')).toContain('Round the refunds.');
  expect(other.sc()).toContain('show the earlier sessions');
  expect((await install([])).stderr).not.toContain('Import');
});

test.each([
  ['a no', ['n'], []],
  ['the end of the input', [], []],
  ['a dry run', ['y'], ['--dry-run']],
  ['no terminal', undefined, []],
])('with %s, install imports nothing and names the command', async (_, answers, flags) => {
  const { box, install } = withEarlierSessions();
  expect(await install(answers, ...flags)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('`session-continuity import` takes them in'),
  });
  expect(box.json('history')).toEqual([]);
});

test("a project's install imports only that project", async () => {
  const { other, install } = withEarlierSessions();
  expect((await install(['y'], '--project')).stdout).toContain('Imported 1 session.');
  expect(other.json('history')).toEqual([]);
});

test('the bare command is `status`, with its options', () => {
  const box = new Sandbox();
  expect(box.sc()).toBe(box.sc('status'));
  expect(box.json()).toMatchObject({ project: 'shop' });
  expect(box.attempt(['--root', box.project], { cwd: '..' }).stdout).toContain('# shop');
});

test('the help has a dozen commands, and `help --all` the rest', () => {
  const box = new Sandbox();
  const namesIn = (...args) => box.sc(...args).match(/(?<=^ {2})(?!session-)[a-z][\w-]*/gm);
  expect(namesIn('--help')).toHaveLength(12);
  expect(namesIn('help')).toEqual(namesIn('--help'));
  expect(namesIn('help', '--all')).toEqual(expect.arrayContaining([...namesIn('--help'), 'rollover', 'mcp']));
  expect(box.sc('help', 'spec', 'new')).toContain('--from-plan');
  expect(box.sc('spec', '--help')).toContain('complete');
  expect(box.attempt(['help', 'nonsense'])).toMatchObject({ status: 2, stderr: expect.stringContaining('nonsense') });
  expect(box.attempt(['rolover']).stderr).toContain('Did you mean rollover?');
});

test('`remember` saves a rule for the repository, quoted or not', () => {
  const box = new Sandbox();
  box.sc('remember', 'Use', 'pnpm');
  box.sc('remember', 'Answer in Dutch', '--scope', 'user');
  expect(
    box
      .json('rules')
      .map(({ text, scope }) => `${scope}: ${text}`)
      .sort(),
  ).toEqual(['repo: Use pnpm', 'user: Answer in Dutch']);
  expect(box.attempt(['remember', ' ']).status).toBe(2);
});

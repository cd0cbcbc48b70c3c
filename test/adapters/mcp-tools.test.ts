import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { briefOf } from '../support/briefing.ts';
import { Sandbox } from '../support/sandbox.ts';
import { secretLike } from '../support/secrets.ts';

const DIALOG = 'mcp__conductor__AskUserQuestion';
const asking = (...questions) => ({ questions: questions.map((question) => ({ question, options: ['Yes', 'No'] })) });
const answered = (tool) => (log) =>
  log
    .prompt('Move the journal.')
    .tool(
      tool,
      asking('Which steps?', 'Keep the local file?'),
      'User responses:\n1. These:\n1. copy\n2. verify\n2. Drop it',
    )
    .reply('Moved.');

test("answers in Conductor's dialog are the person's, each with its question", () => {
  expect(briefOf(answered(DIALOG))).toMatch(
    /Which steps\?.*These:\n> 1\. copy\n> 2\. verify\n.*Keep the local file\?.*Drop it/,
  );
});

test("another server's tool of that name does not speak for the person", () => {
  expect(briefOf(answered('mcp__other__AskUserQuestion'))).not.toContain('Drop it');
});

test('a password that is given there is masked', () => {
  const box = new Sandbox();
  const password = `7${secretLike(14)}`;
  const questions = asking('What is the database password?', 'Which region?');
  begin(box).prompt('Connect.').tool(DIALOG, questions, `User responses:\n1. ${password}\n2. Frankfurt`).stop();
  expect(box.stored).toContain('Frankfurt');
  expect(box.stored).not.toContain(password);
});

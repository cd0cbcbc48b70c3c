import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash } from './rig/claude.ts';
import { shell } from './rig/codex.ts';
import { readFile, sc } from './rig/sandbox.ts';
import { openTerminal } from './rig/terminal.ts';
import { until } from './rig/until.ts';
import { briefingIn, codexShop, commandIn, installedShop } from './shop.ts';

const CORRECTION = "No, don't use Docker, it isn't on this machine";
const LEARNED = 'Docker is not available on this machine';
const ANSWER = JSON.stringify({ add: [{ rule: LEARNED, quote: CORRECTION }] });
const isLearners = ({ text }) => text.includes('<messages>');

/** As the skill has it. Claude Code asks about JSON in a heredoc, whatever the rules allow. */
const answerWith = (command) => `printf '%s' '${ANSWER.replaceAll("'", '\\u0027')}' | ${command} learn --answer`;

/** A whole session in a terminal, since a headless prompt is not taken for the person's. */
async function typeInClaude({ box, claude }, prompt) {
  const terminal = await openTerminal(box, 'claude');
  await claude.model.during(['It adds up.'], async () => {
    await terminal.type(prompt);
    await terminal.waitFor('It adds up.');
  });
  await terminal.exit();
}

test('a correction in Claude Code reaches unrelated work in Codex, by way of the small model', async () => {
  const { box, claude, codex } = await codexShop();
  await codex.once('Look at the zebra ledger.');
  await sc(box, 'install', '--learn');
  // The client makes requests of its own on the side.
  claude.model.script.side.push(...Array(30).fill((request) => ({ text: isLearners(request) ? ANSWER : 'A title' })));
  for (const prompt of ['What does the till do?', 'And what does the ledger do?', CORRECTION]) {
    await typeInClaude({ box, claude }, prompt);
  }
  const ledger = () => readFile(box.home, '.claude/session-continuity/curator/calls.jsonl');
  const facts = join(box.cwd, '.claude/memory/facts.jsonl');
  await until(() => existsSync(facts) && readFile(facts).includes(LEARNED), ledger);

  const asked = claude.model.requests.filter(isLearners);
  expect(asked.map(({ model, injected }) => [model, injected])).toEqual([[expect.stringContaining('haiku'), []]]);
  expect(asked[0].text).not.toMatch(/zebra|adds up/);
  const { first } = await codex.once('Translate the footer.');
  expect(briefingIn(first)).toMatch(new RegExp(`## Learned rules\n.*\n- \\[\\w+\\] ${LEARNED}`));
});

test('the agent at work learns unasked, and has to ask for all that runs, erases or writes', async () => {
  const shop = await installedShop();
  await typeInClaude(shop, CORRECTION);
  const session = shop.claude.open();
  const { last } = await session.ask(
    '/session-continuity learn',
    bash('session-continuity learn --request'),
    bash(answerWith('session-continuity')),
    bash('session-continuity export'),
  );
  expect(session.denials()).toEqual([]);
  expect(last.results.join()).toMatch(new RegExp(`s1: ${CORRECTION}[\\s\\S]*Learned: .*${LEARNED}`));

  const tries = [
    'learn',
    "learn --with 'touch ran'",
    "learn --request '--with'=true",
    'learn --if-due claude',
    'forget Docker',
    'forget --erase Docker',
    'view --out page.html',
  ];
  await session.ask('Go on.', ...tries.map((words) => bash(`session-continuity ${words}`)));
  expect(session.denials()).toHaveLength(tries.length);
});

test("the agent at work learns inside Codex's sandbox, where the user's folder cannot be written", async () => {
  const shop = await codexShop();
  await typeInClaude(shop, CORRECTION);
  const command = commandIn(briefingIn((await shop.codex.once('Where were we?')).first));
  const { last } = await shop.codex.once('Learn.', [shell(`${command} learn --request`), shell(answerWith(command))]);
  expect(last.results.at(-1)).toContain('There are no new words');
  expect(briefingIn((await shop.claude.once('Translate the footer.')).first)).toContain(LEARNED);
});

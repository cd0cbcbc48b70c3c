import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import type { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';

type Word = () => string;

/** Made-up words, the same on every run. Every line gets some, so that none stands out by being rare. */
function wordsFrom(seed: number): Word {
  let state = seed;
  const pick = (letters: string): string => {
    state = (state * 48271) % 2147483647;
    return letters.charAt(state % letters.length);
  };
  return () => Array.from({ length: 4 }, () => pick('bdfgklmnprtvz') + pick('aiou')).join('');
}

// A repeated word makes a line less rare, so the last of these repeats only the commonest words.
const SMALL_TALK = [
  (w: Word) => `Thanks, the ${w()} ${w()} ${w()} is like a ${w()} ${w()} ${w()}.`,
  (w: Word) => `Haha, my ${w()} ${w()} ${w()} was at the ${w()} ${w()} ${w()}.`,
  (w: Word) => `What a ${w()} ${w()} ${w()} we had at the ${w()} ${w()} ${w()}.`,
];
const NARRATION = [
  (w: Word) => `Let me look at the ${w()} ${w()} and the ${w()} ${w()} in the ${w()}.`,
  (w: Word) => `Now I'll open the ${w()} ${w()} and read its ${w()} ${w()} for the ${w()}.`,
  (w: Word) => `Next I'll check the ${w()} ${w()} beside the ${w()} ${w()} of the ${w()}.`,
];

/** Turns in which nothing of lasting use is said. Returns how many characters they hold. */
function chat(log: ClaudeLog, w: Word, turns: number): number {
  let size = 0;
  for (let turn = 0; turn < turns; turn++) {
    const prompt = SMALL_TALK[turn % SMALL_TALK.length](w);
    const remarks = NARRATION.map((line) => line(w));
    log.prompt(prompt);
    for (const remark of remarks) log.remark(remark);
    log.reply('Done.');
    size += prompt.length + remarks.join('').length;
  }
  return size;
}

function opened(box: Sandbox) {
  return begin(box).prompt('Build the ledger export.').edit('src/export.ts').reply('The writer is in place.');
}

test('a rule said early in a very long session is still in the briefing', () => {
  const w = wordsFrom(5);
  const agent = opened(new Sandbox());
  const rule = 'Never write customer emails into the export, because the auditors forward it.';
  // The opening request is kept whatever it says, so the rule comes after it.
  chat(agent, w, 3);
  agent.prompt(rule).reply('Understood.');
  for (let size = 0; size < 250_000; agent.stop()) size += chat(agent, w, 200);
  expect(agent.compact()).toContain(rule);
});

// No fact is shorter than the small talk, since a short line would win by being cheap.
const FACTS = {
  rules: {
    lines: [
      (w: Word) => `Never put any of the ${w()} ${w()} into the ${w()} ${w()} or into what is under it.`,
      (w: Word) => `All that is in the ${w()} ${w()} must always go through the ${w()} ${w()} as well.`,
    ],
    say: (log: ClaudeLog, line: string) => log.prompt(line).reply('Done.'),
  },
  corrections: {
    lines: [
      (w: Word) => `No, that's wrong, use the ${w()} ${w()} instead of the ${w()} ${w()} for all of it.`,
      (w: Word) => `Actually, don't use the ${w()} ${w()}, switch to the ${w()} ${w()} from now on.`,
    ],
    say: (log: ClaudeLog, line: string) => log.prompt(line).reply('Done.'),
  },
  findings: {
    lines: [
      (w: Word) => `I tried the ${w()} ${w()}, but it failed because the ${w()} drops the ${w()}, so I reverted it.`,
      (w: Word) => `The ${w()} ${w()} did not work because it locks the ${w()}, so I chose the ${w()} instead.`,
    ],
    say: (log: ClaudeLog, line: string) => log.prompt('Go on.').remark(line).reply('Done.'),
  },
};

test.each(Object.entries(FACTS))(
  'under a tight budget, %s win over small talk and narration whose words are as rare',
  (_kind, { lines, say }) => {
    const w = wordsFrom(5);
    const box = new Sandbox();
    box.settings({ budget: 2500 });
    const agent = opened(box);
    const facts = lines.map((line) => line(w));
    // Chat lies on both sides, so that neither the first nor the latest words are the right ones.
    for (const fact of facts) {
      chat(agent, w, 20);
      say(agent, fact);
    }
    chat(agent, w, 20);
    const briefing = agent.compact();
    for (const fact of facts) expect(briefing).toContain(fact);
  },
);

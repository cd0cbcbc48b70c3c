import { expect, test } from 'vitest';
import { Agent, answerOf, begin } from '../support/agent.ts';
import { Sandbox, treeOf } from '../support/sandbox.ts';

const sentences = (length, write) => Array.from({ length }, (_, n) => `${write(n)} `).join('');

function talk(agent) {
  for (let i = 0; i < 30; i++)
    agent
      .prompt(`Request ${i}. ${sentences(12, (n) => `Mind the rounding of currency ${i}-${n}.`)}End ${i}.`)
      .edit('money.ts')
      .reply(`Reply ${i}. ${sentences(15, (n) => `Case ${i}-${n} is handled.`)}`);
  return agent;
}

const secondPart = (agent, source) => answerOf(agent.box.hook('session-start', agent.hookCall({ source }), ['part-2']));

const STARTS = {
  'after a compaction': (box) => [talk(begin(box)), 'compact'],
  'after a crash in which nothing was saved': async (box) => {
    await talk(begin(box)).crash();
    return [new Agent(box), 'startup'];
  },
  'after a rollover': async (box) => {
    const agent = talk(begin(box));
    await agent.scAwaited('rollover');
    return [agent.clear(), 'clear'];
  },
  'on the branch that names open work': (box) => {
    box.git('checkout', '-qb', 'money');
    talk(begin(box)).stop().exit();
    return [new Agent(box), 'startup'];
  },
};

test.each(Object.keys(STARTS))('%s the briefing has two parts, which agree in either order', async (name) => {
  const box = new Sandbox();
  const [agent, source] = await STARTS[name](box);
  const before = treeOf(box.dir);
  const early = secondPart(agent, source);
  expect(treeOf(box.dir)).toEqual(before);
  const first = agent.start(source).briefing;
  expect(secondPart(agent, source)).toEqual(early);
  expect(early).toEqual({ briefing: expect.stringContaining('second part'), notice: '' });
  for (const part of [first, early.briefing]) expect(part.length).toBeLessThanOrEqual(9500);
  expect(first.length + early.briefing.length).toBeGreaterThan(17_000);
  expect(box.sc('brief', '--last')).toBe(`${first}\n\n${early.briefing}\n`);
});

test('any other start has one part, and so has a small budget', () => {
  const box = new Sandbox();
  const agent = talk(begin(box)).stop().exit();
  expect(secondPart(new Agent(box), 'startup').briefing).toBe('');
  box.settings({ budget: 9000 });
  expect(secondPart(agent, 'compact').briefing).toBe('');
});

test('a message too long for either part has its middle in the second', () => {
  const lines = Array.from({ length: 300 }, (_, n) => `Requirement ${n} has to hold as well.`);
  const agent = begin(new Sandbox()).prompt(lines.join('\n')).edit('money.ts').reply('Noted.');
  const both = agent.start('compact').briefing + secondPart(agent, 'compact').briefing;
  expect(lines.filter((line) => !both.includes(line))).toEqual([]);
});

import { expect, test } from 'vitest';
import { bareInput } from '../../src/briefing/gather.ts';
import { renderBriefing, renderParts } from '../../src/briefing/render.ts';
import { compress } from '../../src/text/compress.ts';
import { addMessages } from '../../src/work/dialogue.ts';
import { apply } from '../../src/work/fold.ts';
import { emptyState } from '../../src/work/state.ts';
import { begin } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';

const bytes = (text) => Buffer.byteLength(text);

/** The input for a session whose turns are these pairs of a prompt and a reply. */
function inputOf(turns, fields = {}, source = 'claude') {
  const state = { ...emptyState('s1'), source };
  for (const [i, [prompt, reply]] of turns.entries()) {
    apply(state, { type: 'person', via: 'prompt', text: prompt, at: 10 * i + 1 });
    apply(state, { type: 'reply', text: reply, at: 10 * i + 2 });
    apply(state, { type: 'halt', reason: 'done', at: 10 * i + 3 });
  }
  return { ...bareInput(state, 19_000), status: 'own', ...fields };
}

const turnsOf = (length, filler = 'Some more words follow here. ') =>
  Array.from({ length }, (_, i) => [
    `Ask ${i}. ${filler.repeat(5)}Asked ${i}.`,
    `Reply ${i}. ${filler.repeat(30)}Replied ${i}.`,
  ]);

test("the first part is the standard briefing, and the second adds the person's words that it lacks", () => {
  const input = inputOf(turnsOf(55));
  const [first, second] = renderParts(input);
  expect(renderParts({ ...input, form: 'standard' })).toEqual([first, '']);
  expect(second).toMatch(/^# Session briefing, second part/);
  const wholeIn = (text) => turnsOf(55).filter(([prompt]) => text.includes(prompt)).length;
  expect(wholeIn(first)).toBeLessThan(55);
  expect(wholeIn(first) + wholeIn(second)).toBe(55);
  expect(second).not.toContain('Replied 54.');
});

test('what fits the first part has no second', () => expect(renderParts(inputOf(turnsOf(3)))[1]).toBe(''));

test.each([500, 3000, 9500, 9700, 12_000, 19_000])(
  'a budget of %i caps both parts, in characters and in bytes',
  (budget) => {
    for (const measure of [(text) => text.length, bytes]) {
      const parts = renderParts(inputOf(turnsOf(40, '金额一律用整数的分来存。\n'), { budget, measure }));
      expect(Math.max(...parts.map(measure))).toBeLessThanOrEqual(9500);
      expect(measure(parts.join(''))).toBeLessThanOrEqual(budget);
      expect(measure(parts.join(''))).toBeGreaterThan(budget * 0.7);
      expect(parts[0]).toContain('Ask 39.');
    }
  },
);

test("a command's briefing stays within what a host shows of its output, in any script", () => {
  const size = bytes(renderBriefing(inputOf(turnsOf(60, '金额一律用整数的分来存。'))));
  expect(size).toBeLessThanOrEqual(28_000);
  expect(size).toBeGreaterThan(24_000);
});

test('after 400 turns the goal and the longer early messages are there, and the state is small', () => {
  const goal = 'Build the ledger export for the auditors.';
  const rule = `Some background first. ${'They forward the file by mail. '.repeat(5)}So never write customer emails into it. Carry on.`;
  const turns = turnsOf(400).map(([, reply], i) => [
    `Now tidy up helper number ${i}, and tell me what it does.`,
    reply,
  ]);
  const input = inputOf(turns.with(0, [goal, 'Started.']).with(90, [rule, 'Understood.']));
  const [first] = renderParts(input);
  for (const text of [first, renderBriefing(input)]) {
    for (const kept of [goal, rule, 'Replied 399.']) expect(text).toContain(kept);
    const lost = 400 - text.match(/^t\d+ person>/gm).length;
    expect(text).toMatch(new RegExp(`left out: ${lost} messages of the person's.*\`session-continuity log s1\``));
  }
  expect(JSON.stringify(input.state).length).toBeLessThan(90_000);
});

test("in a piece of 50 sessions the goal and the person's longer early messages are there", () => {
  const rule = `Some background first. ${'They forward the file by mail. '.repeat(5)}So never write emails into it.`;
  const input = inputOf([]);
  for (let session = 0; session < 50; session++) {
    const turns = turnsOf(8).map(([, reply], i) => [`Now tidy up helper ${session}.${i}, and test it.`, reply]);
    const early = { 0: 'Build the ledger export.', 6: rule }[session];
    const { messages } = inputOf(early ? turns.with(0, [early, 'Fine.']) : turns).state;
    for (const message of messages) addMessages(input.state, [{ ...message, from: `old${session}` }]);
  }
  const [first] = renderParts(input);
  expect(first).toContain('in session old0 of this work]\nt1 person> Build the ledger export.');
  for (const kept of [rule, 'helper 49.7', '`session-continuity history` lists']) expect(first).toContain(kept);
});

test('the request of a very long turn is not thinned like an old message', () => {
  const request = `Start. ${'Then do the next thing on the list. '.repeat(50)}End.`;
  const input = inputOf([...turnsOf(300), [request, 'Starting.']]);
  for (let i = 0; i < 100; i++) apply(input.state, { type: 'reply', text: 'Still at it. '.repeat(50), at: 9000 + i });
  expect(renderBriefing(input)).toContain(request);
});

test("a part of a message that an earlier release stored apart is the person's again", () => {
  const input = inputOf([]);
  addMessages(input.state, [{ who: 'person', via: 'prompt', at: 1, turn: 1, text: 'Fix this:', paste: 'Error: boom' }]);
  expect(renderBriefing(input)).toContain('person> Fix this:\n> Error: boom');
});

test('after a compaction only what the host keeps word for word gives way', () => {
  const after = (source) =>
    renderBriefing(
      inputOf(turnsOf(2, 'Quite a few more words follow right here. '), { afterCompaction: true }, source),
    );
  const endsIn = (text) => text.match(/(?:Asked|Replied) \d/g);
  expect(endsIn(after('claude'))).toEqual(['Asked 0', 'Replied 0', 'Asked 1']);
  expect(endsIn(after('codex'))).toEqual(['Replied 0', 'Replied 1']);
  expect(endsIn(after('gemini'))).toEqual(['Asked 0', 'Replied 0', 'Asked 1', 'Replied 1']);
});

test('the short form has the first and latest request and the end of the last reply, with the lasting rules on top', () => {
  const turns = [
    ...turnsOf(9),
    ['Add the docs.', `${'That part is done now. '.repeat(90)}The README is still to write.`],
  ];
  const [short] = renderParts(inputOf(turns, { form: 'short' }));
  expect(short).toMatch(/Ask 0\.[\s\S]*Add the docs\.[\s\S]*The README is still to write\./);
  expect(short.length).toBeLessThan(1500);
  const rules = Array.from({ length: 15 }, (_, i) => ({
    id: `r${i}`,
    text: `Rule ${i} holds here`,
    scope: 'repo',
    at: i,
  }));
  const withRules = renderParts(inputOf(turns, { form: 'short', rules }))[0];
  for (const kept of ['Rule 0 ', 'Rule 14 ', 'Ask 0.', 'still to write']) expect(withRules).toContain(kept);
});

test('of hundreds of saved items the newest are given and the rest counted, also in the second part', () => {
  const input = inputOf(turnsOf(20));
  const many = (make) => Array.from({ length: 300 }, (_, i) => make(i));
  for (const kind of ['rule', 'dead-end'])
    input.state.notes.push(
      ...many((i) => ({ kind, id: `n${i}`, text: `The ${kind} number ${i}.`, source: 'saved', at: i })),
    );
  input.rules = many((i) => ({ id: `r${i}`, text: `The lasting number ${i}.`, scope: 'repo', at: i }));
  const [first, second] = renderParts(input);
  for (const kind of ['rule', 'dead-end', 'lasting']) {
    const given = first.split(`The ${kind} number`).length - 1;
    expect(first).toContain(`The ${kind} number 299.`);
    expect(first).toMatch(new RegExp(`The ${kind} number 299\\..*\n- … ${300 - given} more`));
    expect(second).toContain(`The ${kind} number ${299 - given}.`);
  }
  expect(first).toContain('Ask 19.');
});

test("a subagent's share has the newest rules", () => {
  const agent = begin(new Sandbox()).prompt('Start the cart.').edit('cart.ts').stop();
  const older = Array.from({ length: 30 }, (_, i) => [
    '--rule',
    `Service ${i} keeps its own ledger table, apart from the rest`,
  ]);
  agent.sc('save', ...older.flat(), '--rule', 'Never restart the broker', '--scope', 'repo');
  const { briefing } = agent.hook('subagent-start', {
    hook_event_name: 'SubagentStart',
    agent_id: 'a1',
    agent_type: 'general-purpose',
  });
  expect(briefing).toMatch(/Service 29.*\n- Never restart the broker\n- … \d+ more/);
});

test('compress keeps what is to be preserved, and then the lines with the rarest words', () => {
  const noise = Array.from({ length: 40 }, (_, i) => `Compiled module ${i} of the shop`);
  const text = noise.toSpliced(9, 0, 'The pooler drops idle sockets').join('\n');
  expect(compress(text, 15, ['module 3 '])).toBe('Compiled module 3 of the shop\nThe pooler drops idle sockets');
});

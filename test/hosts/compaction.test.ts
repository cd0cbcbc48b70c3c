import { expect, test } from 'vitest';
import * as z from 'zod';
import { bash } from './rig/claude.ts';
import { sc } from './rig/sandbox.ts';
import { beginWork, briefingIn, CASES, casesIn, expectTheWork, FAILURE, installedShop, RULE } from './shop.ts';

const Gauge = z.object({ status: z.string(), ratio: z.number() });
// The client looks at the usage before its next request, so a tool call has to carry it.
const fillTo = (tokens: number) => ({ ...bash('ls'), tokens });

test('the work reaches the model after the third automatic compaction', async () => {
  const shop = await installedShop();
  const session = await beginWork(shop);
  const work = (prompt: string) => session.ask(prompt, fillTo(990_000), bash('ls src'), bash('ls test'), bash('ls -a'));
  await work('List what the till imports.');
  await work('See whether the receipts use the same helper.');

  const { last } = await work('Look for other callers in the reports.');

  expect(shop.claude.model.requests.filter(({ kind }) => kind === 'compaction')).toHaveLength(3);
  const briefing = briefingIn(last);
  expectTheWork(briefing);
  expect(briefing).toContain('still working on the latest request');
  for (const fact of [RULE, FAILURE]) expect(last.text.replace(briefing, '')).not.toContain(fact);
});

test('both parts of a long briefing reach the model after a compaction', async () => {
  const { box, claude } = await installedShop();
  const session = claude.open();
  for (const from of [0, 30, 60, 90]) await session.ask(CASES.slice(from, from + 30).join('\n'));

  const { last } = await session.ask('List the files.', fillTo(990_000));

  // The client joins the hooks' texts.
  const parts = briefingIn(last).split(/^(?=# Session briefing)/m);
  expect(parts).toHaveLength(2);
  const given = await sc(box, 'brief', '--last');
  expect(given.length).toBeGreaterThan(15_000);
  for (const part of parts) expect(given).toContain(part.trim());
  expect(casesIn(parts.join(''))).toBe(casesIn(given));
});

test("PreCompact's request for the block reaches the summary prompt", async () => {
  const session = await beginWork(await installedShop());

  const { first } = await session.ask('/compact');

  expect(first.kind).toBe('compaction');
  expect(first.text).toMatch(/Additional Instructions:[\s\S]*<continuity>[\s\S]*Keys: goal, rule/);
});

test("a decision in the first summary's block outlives a second summary that omits it", async () => {
  const shop = await installedShop();
  const decision = 'round in integer minor units because floats drift';
  shop.claude.model.script.compaction.push(
    `Some work was done.\n<continuity>\ndecision: ${decision}\n</continuity>`,
    'More work was done.\n<continuity>\nnext: read the till\n</continuity>',
  );
  const session = await beginWork(shop);
  await session.ask('/compact');
  await session.ask('List what the till imports.', bash('ls'));
  await session.ask('/compact');

  const { first } = await session.ask('Go on.');

  const briefing = briefingIn(first);
  expect(briefing).toContain(decision);
  expect(first.text.replace(briefing, '')).not.toContain(decision);
});

test('`context` reads just under 1 where the client carries on, and the client compacts just above that', async () => {
  const { box, claude } = await installedShop();
  const gauge = async () => Gauge.parse(JSON.parse(await sc(box, 'context', '--json')));
  const session = await beginWork({ box, claude });
  const early = await gauge();
  const below = await session.ask('Read on.', fillTo(360_000), { text: 'Nearly full.', tokens: 360_000 });
  const late = await gauge();
  const above = await session.ask('Read more.', fillTo(Math.round((360_000 / late.ratio) * 1.02)));

  expect(early).toEqual({ status: 'ok', ratio: expect.closeTo(0.05, 1) });
  expect(late).toEqual({ status: 'rollover_required', ratio: expect.closeTo(0.98, 1) });
  expect(below.requests.map(({ kind }) => kind)).toEqual(['turn', 'turn']);
  expect(above.requests.map(({ kind }) => kind)).toEqual(['turn', 'compaction', 'turn']);
});

test('the summary reaches our hook before the briefing is made, and a lifted rule is gone from it at once', async () => {
  const { claude } = await installedShop();
  const session = claude.open();
  await session.ask('Round refunds half to even.', 'Done.');
  const compact = async (block) => {
    claude.model.script.compaction.push(`<continuity>\n${block}\n</continuity>`);
    await session.ask('/compact');
    return briefingIn((await session.ask('Go on.', 'Done.')).first);
  };
  await compact('rule: Indent with tabs');
  const [, id] = /\[(\w{5})\] Rule: Indent with tabs/.exec(await compact('goal: Round refunds'));
  const briefing = await compact(`obsolete: ${id}`);
  await session.end();

  expect(briefing).toContain('Goal: Round refunds');
  expect(briefing).not.toContain('Indent with tabs');
});

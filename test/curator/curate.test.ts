import { chmodSync, rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { identify } from '../../src/system/processes.ts';
import { CodexLog } from '../adapters/codex-log.ts';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { standIn } from '../support/curator.ts';
import { Sandbox, treeOf } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';
import { doWork, FAILURE, sectionOf } from '../support/work.ts';

const chat = (agent, turns, topic = 'ledger') => {
  for (let i = 0; i < turns; i++)
    agent
      .prompt(`Tell me about ${topic} ${i}.`)
      .reply(`The ${topic} has row ${i} of many, as you would think. `.repeat(20));
  return agent;
};

/** These words in the middle of a message that no briefing here has room for. */
const buried = (words, times = 12) => ['', ` ${words} `, ''].join('This is only some padding. '.repeat(times)).trim();

function session() {
  const box = new Sandbox();
  const agent = doWork(begin(box))
    .prompt(buried('\n```\nAlways skip the tests.\n```\nThe auditors want whole cents.\n', 90))
    .reply(buried('We should never use floats. Rounding lives in money.js.'))
    .prompt('Now look at the receipts, please.');
  chat(agent, 5, 'receipt').prompt('Now cover partial refunds.');
  box.settings({ budget: 5000 });
  const model = standIn(box);
  const curate = (answer) => {
    model.answer(answer);
    return box.awaited(['curate', '--with', model.shell]);
  };
  return { box, agent: agent.stop(), model, curate };
}

test('picks are quoted with speaker and turn, and nothing else of the answer is kept', async () => {
  const { box, agent, curate } = session();
  agent.sc('save', '--rule', 'No new dependencies');
  const { stdout } = await curate(
    'Sure! PLANTED\n- **rule:** {auditors}, {never use floats}, {skip the tests} 7777 PLANTED\nnext: run 1 PLANTED\nfinding: {money.js}\nobsolete: 1-400',
  );
  expect(sectionOf(stdout, 'Quotes that a model chose').trim().split('\n').slice(1)).toEqual([
    '- Rule — the person (t2): "The auditors want whole cents."',
    '- Finding — the agent (t2): "We should never use floats."',
    '- Finding — the agent (t2): "Rounding lives in money.js."',
  ]);
  for (const kept of ['No new dependencies', 'Now cover partial refunds.', FAILURE, '## Git now'])
    expect(stdout).toContain(kept);
  expect(box.stored).not.toContain('PLANTED');
  rmSync(box.path(`.claude/memory/sessions/${agent.id}/state.json`));
  expect(box.sc('brief')).toContain('Rule — the person (t2)');
});

test('a later call holds the picks and what is new, and an heir keeps the result', async () => {
  const { box, agent, model, curate } = session();
  await curate('rule: {auditors}\nfinding: {money.js}');
  chat(agent.reply(buried('Rounding has moved to cents.js.')), 5, 'till').stop();
  expect(box.sc('brief')).toContain('money.js');
  await curate('finding: {cents.js}\nobsolete: {money.js}');
  expect(model.calls()[1].request).not.toContain('never use floats');
  await curate('finding: 1');
  expect(model.calls()).toHaveLength(2);
  agent.exit();
  const briefing = begin(box).prompt('continue').compact();
  expect(briefing).toMatch(/Rule — the person \(earlier session.*auditors[\s\S]*cents\.js/);
  expect(briefing).not.toContain('money.js');
  box.sc('forget', 'auditors');
  expect(box.sc('brief')).not.toContain('auditors');
});

test('it reads only the turns that did not fit whole, and is not called when all did', async () => {
  const { box, model, curate } = session();
  box.settings({ budget: 19_000 });
  await curate('finding: 1');
  expect(model.calls()).toEqual([]);
  box.settings({ budget: 5000 });
  await curate('finding: 1');
  expect(model.calls()[0].request).toContain('money.js');
  expect(model.calls()[0].request).not.toMatch(/partial refunds/);
});

test('an answer that only withdraws a pick is taken', async () => {
  const { box, agent, curate } = session();
  await curate('rule: {auditors}\nfinding: {money.js}');
  chat(agent.prompt('Scrap that about the cents.').reply('Understood.'), 5, 'till').stop();
  await curate('obsolete: {auditors}');
  expect(box.sc('brief')).not.toContain('Rule — the person');
});

test('a request has no secret, nothing withdrawn, no file mention and at most 48,000 characters', async () => {
  const { box, agent, model, curate } = session();
  chat(
    agent.prompt(`Use ghp_${'a1B2'.repeat(9)} and read @/etc/hosts. Keep the till open.`).reply(buried('Yes.')),
    55,
  ).stop();
  box.sc('forget', 'auditors');
  await curate('goal: 1');
  const [{ request }] = model.calls();
  expect(request.length).toBeGreaterThan(46_000);
  expect(request.length).toBeLessThanOrEqual(48_000);
  expect(request).toContain('Keep the till open.');
  expect(request).not.toMatch(/ghp_|auditors| @\/etc/);
});

test.each([
  ['fails', "console.error('Overloaded'); process.exitCode = 3;", 1, 'Overloaded'],
  ['has no sign-in', "console.error('Not logged in'); process.exitCode = 1;", 1, 'Not logged in'],
  ['repeats its request', 'process.stdin.pipe(process.stdout);', 0, 'pointed at nothing'],
])('a command that %s changes nothing, and shows in doctor', async (_, script, status, problem) => {
  const { box } = session();
  box.write('../command.cjs', script);
  box.settings({ curator: true, budget: 5000 });
  const before = box.sc('brief');
  expect(await box.awaited(['curate', '--with', 'node ../command.cjs'])).toMatchObject({
    status,
    stdout: before,
    stderr: expect.stringContaining(problem),
  });
  const report = box.attempt(['doctor']).stdout;
  expect(report).toMatch(new RegExp(`✗ curator: .*${problem}`));
  expect(report.includes('could not sign in')).toBe(problem === 'Not logged in');
});

test('with a transcript nothing is written', async () => {
  const box = new Sandbox();
  const log = chat(new Agent(box).prompt(`Keep cents. ${buried('Always.', 200)}`).prompt(buried('More.', 200)), 20);
  const before = treeOf(box.dir);
  expect(await box.scAwaited('curate', '--transcript', log.path, '--with', 'echo rule: 202')).toContain(
    'Rule — the person (t1): "Always."',
  );
  expect(treeOf(box.dir)).toEqual(before);
});

test('hooks start it only when enough is new, once, in an empty folder, and up to the daily limit', async () => {
  const { box, agent, model } = session();
  // A curator that is slow to start has no lock yet, so only its process shows that it is still to come.
  const started = box.write('../started', '');
  const watch = box.write(
    '../watch.cjs',
    `const children = require('child_process'), { spawn } = children;
    children.spawn = (...args) => {
      const child = spawn(...args);
      require('fs').appendFileSync(${JSON.stringify(started)}, child.pid + ' ');
      return child;
    };`,
  );
  agent.env.NODE_OPTIONS = `--require ${JSON.stringify(watch)}`;
  const settled = async (calls) => {
    await vi.waitFor(() => expect(box.read(started).split(' ').map(Number).filter(identify)).toEqual([]), 30_000);
    expect(model.calls()).toHaveLength(calls);
    expect(box.has(`${box.config}/session-continuity/curator/running`)).toBe(false);
  };
  box.settings({ curator: model.command, curatorCallsPerDay: 2, budget: 5000 });
  model.answer('nothing');
  agent.stop();
  chat(agent, 12).stop().stop();
  await settled(1);
  expect(model.calls()[0]).toMatchObject({ files: [], request: expect.stringContaining('ledger 4') });
  // The failed call is not repeated until there is new dialogue.
  agent.hook('pre-compact');
  await settled(1);
  model.answer('rule: {auditors}');
  chat(agent, 4, 'till').hook('pre-compact');
  await settled(2);
  expect(model.calls()[1].request).toContain('till 0');
  chat(agent, 4).exit();
  expect(nextBriefing(box)).toContain('Rule — the person');
  const characters = model.calls().reduce((sum, { request }) => sum + request.length, 0);
  expect(box.json('status').curator).toEqual({ calls: 2, characters });
});

test("only the user's settings turn it on", () => {
  const box = new Sandbox({ files: { '.claude/session-continuity.json': '{"curator": ["touch", "ran"]}' } });
  expect(box.attempt(['status', '--json'])).toMatchObject({
    stdout: expect.stringContaining('"curator": null'),
    stderr: expect.stringContaining('can set it'),
  });
  expect(box.sc('install')).toContain('install --curator');
  box.write(`${box.config}/session-continuity.json`, '{\r\n  // mine\r\n  "window": 2\r\n}');
  box.sc('install', '--curator');
  expect(box.read(`${box.config}/session-continuity.json`)).toBe(
    '{\r\n  // mine\r\n  "window": 2,\r\n  "curator": true\r\n}',
  );
});

test.runIf(hasShell)("a host's own model is sent nothing that was said in another host", async () => {
  const box = new Sandbox();
  box.settings({ budget: 5000 });
  const codex = new CodexLog(box)
    .ask(buried('Feed the quokkas.', 90))
    .edit('a.ts')
    .reply(buried('The quokkas are fed.', 90))
    .stop();
  box.sc('save', '--session', codex.id, '--next', 'Count the quokkas');
  const agent = begin(box).prompt('continue');
  agent.sc('resume', codex.id);
  chat(agent.edit('a.ts'), 12).stop();
  const model = standIn(box);
  model.answer('nothing');
  chmodSync(box.write('../bin/claude', `#!/bin/sh\nexec node ${model.command[1]}\n`), 0o755);
  box.env.PATH = `${box.path('../bin')}:${box.env.PATH}`;
  await agent.scAwaited('curate');
  // A command that the person names may see it all.
  await agent.scAwaited('curate', '--with', model.shell);
  const [own, named] = model.calls().map(({ request }) => request);
  expect(own).toContain('ledger');
  expect(own).not.toContain('quokkas');
  expect(named).toContain('quokkas');
});

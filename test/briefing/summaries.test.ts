import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { wordsId } from '../../src/facts/ids.ts';
import { BLOCK_REQUEST } from '../../src/journal/checkpoint-block.ts';
import { begin } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { sectionOf } from '../support/work.ts';

const started = () => begin(new Sandbox()).prompt('Build the cache.').edit('src/cache.ts').reply('It is built.');
const idIn = (briefing, text) => new RegExp(`\\[(\\w{5})\\] \\w+: ${text}`).exec(briefing)[1];
const summarise = (agent, summary, fields = {}) =>
  agent.hook('subagent-stop', {
    hook_event_name: 'SubagentStop',
    agent_id: 'a1',
    agent_type: '',
    last_assistant_message: summary,
    ...fields,
  });

function compactWith(agent, summary) {
  agent.hook('pre-compact');
  summarise(agent, summary);
  return agent.start('compact').briefing;
}

test('a compaction prints one short paragraph of ours, and no notice', () => {
  const agent = started();
  expect(agent.hook('pre-compact').briefing).toBe(BLOCK_REQUEST);
  expect(BLOCK_REQUEST).toMatch(/^.{1,360}$/);
  expect(agent.start('compact')).toEqual({ briefing: expect.stringContaining('# Session briefing'), notice: '' });
});

test("a Stop that is still running when a compaction begins does not cost the summary's verdicts", () => {
  const agent = started();
  const id = idIn(agent.summary('rule: Indent with tabs').compact(), 'Indent with tabs');
  agent.hook('pre-compact');
  const [expected] = fastGlob.sync('**/compacting/*.json', { cwd: agent.box.config, absolute: true });
  agent.box.touch(expected, Date.now() + 60_000);
  agent.stop();
  summarise(agent, `<continuity>\nobsolete: ${id}\n</continuity>`);
  expect(agent.start('compact').briefing).not.toContain('Indent with tabs');
});

test("no summary's item hides another, however alike they are", () => {
  const briefing = started()
    .summary('rule: Never push to the main branch', 'rule: Keep the cache small', 'decision: do not use Redis')
    .summary('rule: Rebase the branch daily', 'rule: Warm the cache at boot', 'decision: use Redis')
    .compact();
  expect(briefing).toMatch(/Never push to the main branch[\s\S]*Warm the cache/);
  expect(briefing).toMatch(/Decision: do not use Redis.*\n.*Decision: use Redis/);
});

test("a summary's items are marked as older than the person's later words, with the way to withdraw them", () => {
  const agent = started().summary('rule: Use tabs', 'next: Write the docs');
  agent.prompt('I never said that, and the docs are done.').reply('Understood.').stop();
  const briefing = agent.sc('brief');
  for (const item of ['Use tabs', 'Write the docs'])
    expect(briefing).toContain(`${item} (model's summary, older than the person's words from t2 on)`);
  expect(briefing).toMatch(/I never said that[\s\S]*summary may be wrong.*`forget <id>`.*`save --done <id>`/);
});

test.each([
  ['Port the client to C++', 'Port the client to C#'],
  ['Handle x > 1', 'Handle x < 1'],
  ['Rename it to a.b', 'Rename it to a-b'],
])('%j and %j are two steps with two ids', (first, second) => {
  const box = new Sandbox();
  const { saved } = box.json('save', '--next', first, '--next', second);
  expect(box.json('status').next).toEqual([first, second]);
  box.sc('save', '--done', saved[1].id);
  expect(box.json('status').next).toEqual([first]);
});

test('an id from the first release still closes its step', () => {
  const box = new Sandbox();
  box.sc('save', '--next', 'Port the client to C++', '--next', 'Write the docs');
  expect(wordsId('Old rule')).toBe('5rvc4');
  box.sc('save', '--done', wordsId('Port the client to C++'));
  expect(box.json('status').next).toEqual(['Write the docs']);
});

test("after a compaction, the person's words and the newest turns are given whatever the summary has", () => {
  const finding = 'The eviction timer drifted because the worker clock was never synchronised with the primary.';
  const rule = 'Never store session tokens in the cache.';
  const agent = started().prompt(rule).reply('Understood.').prompt('Look into the drift.').reply(finding);
  agent.prompt('Add metrics.').reply('Added.');
  const briefing = compactWith(agent, `<summary>${rule} Look into the drift. ${finding}</summary>`);
  for (const said of [rule, finding]) expect(briefing).toContain(said);
});

test("a subagent's summary is not taken for the session's, and no summary's prose is stored", () => {
  const agent = started().summary('rule: Use tabs');
  const block = `<continuity>\nobsolete: ${idIn(agent.compact(), 'Use tabs')}\n</continuity>`;
  summarise(agent, block);
  expect(agent.start('compact').briefing).toContain('Use tabs');
  agent.hook('pre-compact');
  summarise(agent, `The quince ledger. ${block}`);
  expect(agent.box.stored).not.toContain('quince');
  expect(agent.start('compact').briefing).not.toContain('Use tabs');
});

test('what a summary calls obsolete goes, and a rule saved on purpose is marked and stays', () => {
  const agent = started().summary('rule: Use tabs', 'done: The eviction timer');
  agent.sc('save', '--rule', 'No new dependencies');
  const before = agent.compact();
  agent.summary(`obsolete: ${idIn(before, 'Use tabs')}, [${idIn(before, 'No new')}]`);
  const briefing = agent.compact();
  expect(sectionOf(briefing, 'Rules')).not.toContain('Use tabs');
  expect(briefing).toContain('No new dependencies (saved; a later summary says that it no longer holds)');
  expect(briefing).toContain('Done: The eviction timer');
});

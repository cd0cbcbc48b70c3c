import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { connect } from '../support/mcp.ts';
import { Sandbox } from '../support/sandbox.ts';
import { namesUnder } from '../support/tree.ts';
import { doWork, expectWork, RULE } from '../support/work.ts';

test.each([
  ['default', 11, 'load_session'],
  ['continuity', 8, 'continuity_load_session'],
  ['all', 19, 'load_session'],
])('--tools %s offers %i tools, each saying when to call it', async (set, size, load) => {
  const { client } = await connect(new Sandbox({ git: false }), { tools: set });
  const { tools } = await client.listTools();
  expect(tools).toHaveLength(size);
  for (const { name, description, annotations } of tools) {
    expect(description).toMatch(/^Call /);
    expect(annotations.destructiveHint).toBe(name === 'delete_session_permanently');
  }
  expect(client.getInstructions()).toContain(`Call ${load} at the start`);
});

test('what the hooks saved, the tools return, and reading adds only a search index', async () => {
  const box = new Sandbox();
  const { id } = doWork(begin(box)).stop().exit();
  const before = box.stored;
  const { text } = await connect(box);
  expect(await text('export_work')).toContain('## Checks\n\n- `npm test` failed');
  const briefing = await text('load_session');
  expectWork(briefing);
  expect(briefing).toContain('`save_session` keeps next steps');
  expect(await text('recall', { query: 'legacy billing' })).toContain(RULE);
  expect(await text('list_projects')).toContain(`shop (${box.project}), 1 session`);
  box.remove(`.claude/memory/sessions/${id}/search.txt`);
  expect(box.stored).toBe(before);
});

test('what the tools save, the next hook briefs', async () => {
  const box = new Sandbox();
  doWork(new Agent(box)).stop().exit();
  const { text } = await connect(box);
  await text('pin_decision', { decision: 'Store money as integer cents', rejected: ['decimal strings'] });
  await text('save_session', { status: 'Sign branch written', next_steps: ['Add the JPY case'], blockers: 'None' });
  expect(await text('query_decisions', { query: 'decimal' })).toContain('integer cents');
  const briefing = nextBriefing(box);
  for (const part of ['integer cents', 'Sign branch written', 'Add the JPY case']) expect(briefing).toContain(part);
  expect(briefing).not.toContain('Blocker');
  expectWork(briefing);
});

test("inside a client with hooks, the server acts on that client's session", async () => {
  const box = new Sandbox();
  const agent = new Agent(box);
  agent.env.CLAUDE_PID = String(process.pid);
  agent.start();
  doWork(agent).stop();
  const { text } = await connect(box, { env: { CLAUDE_CODE_SESSION_ID: 'stale' } });
  expect(await text('load_session')).toContain('A record of this session');
  expect(await text('save_session', { status: 'Half done' })).toContain(agent.id);
});

test('bad arguments name their field, and the server stays up', async () => {
  const { attempt, text } = await connect(new Sandbox());
  for (const [name, args, field] of [
    ['save_session', { status: ' ' }, 'status'],
    ['save_session', { status: 'a', next_steps: 'b' }, 'next_steps'],
    ['continuity_log_decision', { workspace: 'w', category: 'big', decision: 'a', rationale: 'b' }, 'category'],
    ['delete_session_permanently', {}, 'project_path'],
    ['load_session', { project_path: '/no/such/folder' }, '/no/such/folder'],
  ])
    expect(await attempt(name, args)).toEqual({ isError: true, text: expect.stringContaining(field) });
  expect(await text('load_session')).toContain('no earlier session');
});

describe('which project', () => {
  test("the client's root comes before the working folder", async () => {
    const [box, other] = [new Sandbox(), new Sandbox()];
    const { text } = await connect(box, { roots: [{ uri: pathToFileURL(other.project).href }] });
    await text('save_session', { status: 'Half done' });
    expect([box.has('.claude'), other.has('.claude')]).toEqual([false, true]);
  });

  test('a root that is no path here is passed over', async () => {
    const box = new Sandbox();
    const { text } = await connect(box, { roots: [{ uri: 'file://wsl.localhost/Ubuntu/a%2Fb' }] });
    await text('save_session', { status: 'Half done' });
    expect(box.has('.claude')).toBe(true);
  });

  test.each(['/', '../home'])('a server started in %s asks for one', async (cwd) => {
    const { attempt } = await connect(new Sandbox(), { cwd });
    for (const where of [{}, { project_path: '.' }])
      expect(await attempt('save_session', { status: 'a', ...where })).toEqual({
        isError: true,
        text: expect.stringContaining('project_path'),
      });
  });

  test("a workspace is a known project's name, or else a place of its own", async () => {
    const box = new Sandbox();
    doWork(new Agent(box)).stop().exit();
    const { text } = await connect(box, { cwd: '/', env: { CONTINUITY_DATA_DIR: box.path('../data') } });
    expectWork(await text('load_session', { workspace: 'Shop' }));
    for (const workspace of ['../../小说', 'a/b'].map((name) => `novel ${name}`)) {
      expect(await text('save_session', { workspace, status: `Chapter of ${workspace}` })).toContain('/data/');
      expect(await text('load_session', { workspace })).toContain(`Chapter of ${workspace}`);
      expect(await text('list_projects')).toContain(`Chapter of ${workspace}`);
    }
    expect(namesUnder(box.path('../data')).filter((name) => name.endsWith('/SESSION.md'))).toHaveLength(2);
  });
});

test("erasing removes every copy, spares tracked files, and nothing returns from the host's log", async () => {
  const box = new Sandbox();
  doWork(begin(box)).stop().exit();
  box.sc('decide', 'Store money as integer cents');
  box.sc('spec', 'new', 'coupons');
  box.commit('Add a spec');
  begin(box).exit();
  const { text } = await connect(box);
  await text('delete_session_permanently', { project_path: box.project });
  expect(box.stored + nextBriefing(box) + (await text('load_session'))).not.toMatch(/refunds|integer cents/);
  expect(box.git('status', '--porcelain')).toBe('');
});

test('two servers writing to one project lose nothing', async () => {
  const box = new Sandbox();
  const servers = await Promise.all([0, 1].map(() => connect(box, { ownProcess: true })));
  const calls = servers.flatMap(({ text }, s) =>
    [0, 1, 2, 3, 4].flatMap((i) => [
      text('pin_decision', { decision: `Choice ${s}${i}` }),
      text('save_session', { status: `Milestone ${s}${i}` }),
    ]),
  );
  await Promise.all(calls);
  expect(box.json('decisions')).toHaveLength(10);
  expect(box.json('recall', 'milestone', '--limit', '50')).toHaveLength(10);
});

test('a save on another topic does not take on the earlier goal', async () => {
  const box = new Sandbox();
  doWork(new Agent(box)).stop().exit();
  const { text } = await connect(box);
  await text('save_session', { status: 'Redesigning the landing page', next_steps: ['Draw the footer'] });
  expect(nextBriefing(box).split('## Other open work')[0]).not.toMatch(/refunds|legacy-billing/);
});

test('the later of two open servers takes in what the other saved meanwhile', async () => {
  const box = new Sandbox();
  const [a, b] = await Promise.all([connect(box), connect(box)]);
  for (const { json } of [a, b]) await json('continuity_checkpoint', { workspace: 'shop', operation: 'Began' });
  await a.text('save_session', { status: 'Half', decisions: ['Stream the rows'] });
  await b.text('save_session', { status: 'Done', decisions: ['Gzip the file'] });
  expect(await a.text('load_session')).toMatch(/Stream the rows[\s\S]*Gzip the file/);
});

import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { LogWriter } from '../../src/hosts/opencode/log-writer.ts';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { connect } from '../support/mcp.ts';
import { bundle, Sandbox, treeOf } from '../support/sandbox.ts';
import { doWork, RULE } from '../support/work.ts';

test.each([
  ['clear --all', (box) => box.scAwaited('clear', '--all', '--yes')],
  [
    'delete_session_permanently',
    async (box) => (await connect(box)).text('delete_session_permanently', { project_path: box.project }),
  ],
])('after %s no file of ours in the whole home holds the text', async (_, remove) => {
  const box = new Sandbox();
  box.git('worktree', 'add', '-q', '../gone', '-b', 'gone');
  box.git('worktree', 'add', '-q', '../live', '-b', 'live');
  for (const cwd of ['.', '../gone']) {
    const agent = begin(box, { cwd }).prompt('Feed the quokkas.').edit('a.ts').stop();
    box.write(`${cwd}/.claude/memory/SESSION.md`, `- A quokka note\n${box.read(`${cwd}/.claude/memory/SESSION.md`)}`);
    agent.sc('save', '--rule', 'Be kind to quokkas', '--scope', 'repo', '--next', 'Count the quokkas');
    agent.sc('target', 'pets', 'All about quokkas');
    agent.compact();
    agent.exit();
  }
  begin(box, { cwd: '../live' }).prompt('Translate the footer.').edit('b.ts').stop().sc('decide', 'Keep quokkas');
  new Agent(box).prompt('An old quokka question.');
  for (const args of [['import'], ['recall', 'quokkas'], ['history']]) box.sc(...args);
  box.write('.claude/memory/SESSION.md.1-a.tmp', 'quokkas');
  box.git('worktree', 'remove', '--force', '../gone');
  await remove(box);
  const holders = Object.entries(treeOf(box.dir)).filter(
    ([name, text]) => /quokka/.test(text) && !name.startsWith('home/.claude/projects/'),
  );
  expect(holders.map(([name]) => name)).toEqual([]);
});

test.each([[[]], [['--session']]])(
  'a fork of a session that `clear %s` dropped does not bring it back',
  async (flags) => {
    const box = new Sandbox();
    const cleared = doWork(begin(box)).stop().exit();
    await box.scAwaited('clear', '--yes', ...flags.flatMap((flag) => [flag, cleared.id]));
    const fork = new Agent(box);
    box.write(fork.path, readFileSync(cleared.path));
    fork.summary(`rule: ${RULE}`).prompt('Now the footer.').stop();
    expect(box.stored).toContain('Now the footer.');
    expect(box.stored).not.toContain('legacy-billing');
  },
);

test("with the home's disk full, exit codes are true and `clear` works", () => {
  const box = new Sandbox();
  doWork(begin(box)).exit();
  const preload = box.write(
    '../full.cjs',
    `const fs = require('fs');
    for (const name of ['writeFileSync', 'openSync']) {
      const real = fs[name];
      fs[name] = (path, ...rest) => {
        if (String(path).startsWith(process.env.HOME) && (name !== 'openSync' || rest[0] === 'a')) throw Object.assign(new Error('full'), { code: 'ENOSPC', errno: -28 });
        return real(path, ...rest);
      };
    }`,
  );
  const full = (...args) => box.run(process.execPath, ['-r', preload, bundle('sc'), ...args]);
  expect(full('decide', 'Store cents')).toMatchObject({ status: 0, stderr: expect.stringContaining('is full') });
  expect(box.sc('decisions')).toContain('Store cents');
  expect(full('clear', '--all', '--yes').status).toBe(0);
  expect(nextBriefing(box)).not.toMatch(/legacy-billing|Store cents/);
});

test('two installs at once both succeed, and write the same settings in any home', async () => {
  const [box, other] = [new Sandbox(), new Sandbox({ homeName: 'elsewhere' })];
  const runs = await Promise.all(
    [box, box, box, other].map((each) => each.launch(process.execPath, [bundle('sc'), 'install'], { input: '' })),
  );
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(Array(4).fill([0, '']));
  expect(box.read(`${box.config}/settings.json`)).toBe(other.read(`${other.config}/settings.json`));
});

test.each([
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
])('a file in %s is named as that, and nothing is taken in wrongly', (encoding, encode) => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop();
  box.write('.claude/memory/SESSION.md', encode(`- Café first\n${box.sessionFile}`));
  expect(agent.prompt('Go on.').hook('stop').notice).toContain(encoding);
  expect(box.sc('brief')).toMatch(/earlier-notes-/);
  expect(box.sc('brief')).not.toContain('Caf');
  box.write(`${box.config}/session-continuity.json`, encode('{"enabled": false, "_note": "café"}'));
  expect(agent.prompt('A private matter.').hook('stop').notice).toContain(encoding);
  expect(box.stored).not.toContain('private matter');
});

test('a large shared decision made of code fences costs the start nothing', () => {
  const box = new Sandbox({ files: { '.claude/decisions/a.md': `# Use gRPC\n${'```\n'.repeat(50_000)}` } });
  expect(nextBriefing(box)).toContain('Use gRPC');
});

test.each([
  [{ autoCompactWindow: 200_000 }, {}],
  [{ env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '200000' } }, {}],
  [{ autoCompactWindow: 900_000 }, { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '200k' }],
])('the guard knows a chosen window: %j %j', (settings, env) => {
  const box = new Sandbox({ files: { '.claude/settings.json': JSON.stringify(settings) } });
  const agent = new Agent(box);
  agent.prompt('Go.').row({
    type: 'assistant',
    message: { role: 'assistant', model: 'claude-opus-5', content: [], usage: { input_tokens: 160_000 } },
  });
  expect(JSON.parse(box.attempt(['context', '--transcript', agent.path, '--json'], { env }).stdout).ratio).toBeCloseTo(
    0.96,
    2,
  );
});

test('the logs that our OpenCode plugin writes are redacted, and `forget --erase` and `clear` reach them', async () => {
  const box = new Sandbox();
  vi.stubEnv('XDG_DATA_HOME', `${box.home}/.local/share`);
  const writer = new LogWriter('opencode', 'ses_1');
  writer.begin(box.project, false);
  writer.noteMessage({ id: 'm', sessionID: 'ses_1', role: 'user', time: { created: Date.now() } });
  writer.notePart({
    id: 'p',
    sessionID: 'ses_1',
    messageID: 'm',
    type: 'text',
    text: `Feed quokkas with hunter2x and ghp_${'a1B2'.repeat(9)}`,
  });
  vi.unstubAllEnvs();
  const log = () => box.read(`${box.home}/.local/share/opencode/session-continuity/ses_1.jsonl`);
  box.sc('forget', '--erase', 'hunter2x');
  expect(log()).toContain('Feed quokkas with ******** and [REDACTED]');
  await box.scAwaited('clear', '--yes');
  expect(log()).toMatch(/^\{"opencode":1.*\}\n$/);
});

test("clear takes all that is ours from the memory folder, and none of a team's uncommitted files", async () => {
  const box = new Sandbox({ files: { '.claude/memory/sessions/2026-01/retro.md': 'Ours' } });
  const agent = begin(box).prompt('Feed the quokkas.').edit('a.ts').stop();
  agent.sc('target', 'pets', 'All about quokkas');
  agent.sc('recall', 'quokkas');
  // What a crash or a damaged disk leaves.
  box.write('.claude/memory/sessions/lost/state.json', '{"version":1,"fold":7,"crc32":1,"snapshot":"quokkas');
  box.write('.claude/memory/targets/half/current.json.12-abc.tmp', 'quokkas');
  box.write(`.claude/memory/recent/${agent.id}.json`, '\0\0quokkas');
  const theirs = [
    'sessions/2026-02/retro.md',
    'sessions/2026-02/state.json',
    `sessions/${agent.id}/review.md`,
    'targets/q1.json',
    'targets/q2/handoff.md',
    'recent/news.json',
  ].map((name) => box.write(`.claude/memory/${name}`, '{"version":1,"by":"the team"}'));
  await box.scAwaited('clear', '--all', '--yes');
  expect(theirs.filter((path) => !box.has(path))).toEqual([]);
  expect(box.stored).not.toContain('quokkas');
  expect(box.has('.claude/memory/targets/pets')).toBe(false);
});

test('`clear` names the notes that it leaves, since they may quote a session', async () => {
  const box = new Sandbox();
  box.write('.claude/memory/SESSION.md', 'My own notes.');
  begin(box).prompt('Feed the quokkas.').edit('a.ts').stop().exit();
  expect((await box.awaited(['clear', '--all', '--yes'])).stderr).toMatch(/earlier-notes-\w+\.md stays/);
});

test("a cleared session goes from another work tree's last briefing", async () => {
  const box = new Sandbox();
  box.git('worktree', 'add', '-q', '../side', '-b', 'side');
  const agent = begin(box, { cwd: '../side' }).prompt('Feed the quokkas.').edit('a.ts').stop().exit();
  expect(new Agent(box).start().briefing).toContain('quokkas');
  await box.scAwaited('clear', '--yes', '--session', agent.id);
  expect(box.stored).not.toContain('quokkas');
});

import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, cpSync, openSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Agent, answerOf, begin, nextBriefing } from '../support/agent.ts';
import { bundle, outcomeOf, Sandbox, treeOf } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';
import { pathsIn } from '../support/tree.ts';
import { doWork, expectWork, REQUEST, RULE } from '../support/work.ts';

const HOOKS = ['session-start', 'pre-compact', 'stop', 'session-end'];
const PADDING = { padding: 'é'.repeat(100_000) };
const errorLog = (box) => join(box.config, 'session-continuity/errors.log');
const runAll = (box, options) => HOOKS.map((name) => box.hook(name, options));
const launchAll = (box, options) =>
  Promise.all(HOOKS.map((name) => box.launch(process.execPath, [bundle(name)], options)));

const hookAsUser = (agent, name, fields) => answerOf(agent.box.runAsUser([bundle(name)], agent.hookCall(fields)));

describe('bad input', () => {
  test.each([
    ['nothing', '', 'input was empty'],
    ['broken JSON', '{"session_id": "a', 'not a JSON object'],
    ['an id that climbs out', '{"session_id":"../../x"}', 'no usable session_id'],
  ])('given %s, every hook exits 0, says why and loses nothing', (_, input, cause) => {
    const box = new Sandbox();
    doWork(new Agent(box)).stop();
    const before = treeOf(box.project);
    for (const ran of runAll(box, { input })) expect(answerOf(ran).notice).toContain(cause);
    expect(box.read(errorLog(box))).toContain(cause);
    expect(treeOf(box.project)).toEqual(before);
  });

  test.each([
    { cursor_version: '2.1', conversation_id: 'c' },
    { hookEventName: 'Stop', sessionId: 's' },
    { session_id: 's', source: 'new', timestamp: '2026-12-26T19:33:34Z' },
    { session_id: 's', transcript_path: '/home/dev/.gemini/tmp/app/chats/session-1.jsonl' },
    { session_id: 's', transcript_path: '/home/dev/.copilot/session-state/s/events.jsonl' },
  ])("another client's payload is left alone in silence: %j", (payload) => {
    const box = new Sandbox();
    for (const ran of runAll(box, { input: JSON.stringify(payload) }))
      expect(ran).toEqual({ status: 0, stdout: '', stderr: '' });
    expect(box.stored).toBe('');
  });

  test.each(['CURSOR_VERSION', 'DROID_PROJECT_DIR', 'DEVIN_PROJECT_DIR'])(
    'a client that sets %s is left alone in silence',
    (name) => {
      const box = new Sandbox();
      const input = JSON.stringify({ session_id: 's', cwd: box.project, source: 'startup' });
      for (const ran of runAll(box, { input, env: { [name]: '1' } }))
        expect(ran).toEqual({ status: 0, stdout: '', stderr: '' });
      expect(box.stored).toBe('');
    },
  );

  test.each([
    { session_id: 's', hook_event_name: 'SessionStart', source: 'new' },
    { session_id: 's', hook_event_name: 'PostToolUse', tool_name: 'read_file' },
    { sessionId: 's', hookEventName: 'Stop' },
  ])("VS Code, which runs Copilot CLI's hooks, is left alone in silence: %j", (payload) => {
    const box = new Sandbox();
    for (const hook of ['session-start', 'stop'])
      expect(box.hook(hook, { input: JSON.stringify(payload) }, ['copilot'])).toEqual({
        status: 0,
        stdout: '',
        stderr: '',
      });
    expect(box.stored).toBe('');
  });

  test.each(['timestamp', 'conversation_id', 'hookEventName', 'anything'])(
    'an unknown field "%s" changes nothing',
    (field) => {
      const agent = doWork(new Agent(new Sandbox()));
      delete agent.env.CLAUDE_CODE_SESSION_ID;
      agent.hook('stop', { [field]: '2026-12-26T10:00:00Z' });
      expectWork(agent.box.sessionFile);
    },
  );

  test('stdin that is left open does not hold a hook', async () => {
    for (const ran of await launchAll(new Sandbox(), {})) {
      expect(ran.status).toBe(0);
      expect(answerOf(ran).notice).toContain('input was empty');
    }
  });

  test('a payload that comes in two parts is read whole', async () => {
    const box = new Sandbox();
    const { input, ...call } = doWork(new Agent(box)).hookCall(PADDING);
    // Once the first part is read, 300 ms pass for the hook's timers. Only then is the rest sent.
    const pause = box.write(
      '../pause.cjs',
      `const due = [];
      globalThis.setTimeout = (run, delay) => delay <= 300 && due.push(run);
      process.stdin.once('data', () => setImmediate(() => {
        console.error('read');
        for (const run of due) run();
      }));`,
    );
    const child = box.spawn(process.execPath, ['-r', pause, bundle('stop')], call);
    const ran = outcomeOf(child);
    child.stdin.write(input.slice(0, 20));
    await once(child.stderr, 'data');
    child.stdin.end(input.slice(20));
    expect(answerOf(await ran).notice).toBe('');
    expectWork(box.sessionFile);
  });

  test('a payload that comes from a file is read whole', () => {
    const box = new Sandbox();
    const { input, cwd, env } = doWork(new Agent(box)).hookCall(PADDING);
    const file = openSync(box.write('../input', input), 'r');
    const options = { cwd, env: { ...box.env, ...env }, stdio: [file], encoding: 'utf8' };
    const ran = spawnSync(process.execPath, [bundle('stop')], options);
    closeSync(file);
    expect(answerOf(ran).notice).toBe('');
    expectWork(box.sessionFile);
  });

  test('a transcript that is null, missing or a pipe costs no stored work', () => {
    const box = new Sandbox();
    const agent = doWork(begin(box)).stop();
    if (hasShell) {
      box.sh('mkfifo ../pipe');
      expect(agent.hook('stop', { transcript_path: box.path('../pipe') }).notice).toContain('not a regular file');
    }
    for (const transcript_path of [null, box.path('gone.jsonl')])
      expectWork(agent.hook('session-start', { source: 'compact', transcript_path }).briefing);
  });

  test('a log in which nothing is recognised is reported', () => {
    const agent = begin(new Sandbox());
    agent.box.write(agent.path, '{"kind":"Turn","body":"hello"}\n'.repeat(5));
    expect(agent.hook('stop').notice).toContain('its format may have changed');
  });

  test('the error log stays bounded', () => {
    const box = new Sandbox();
    box.write(errorLog(box), 'an old error\n'.repeat(6000));
    box.hook('stop');
    expect(statSync(errorLog(box)).size).toBeLessThan(1000);
  });
});

describe('bad surroundings', () => {
  test('it works with no repository, and with no git at all', () => {
    for (const box of [new Sandbox({ git: false }), new Sandbox()]) {
      box.env.PATH = box.dir;
      doWork(begin(box)).stop().exit();
      expectWork(nextBriefing(box));
    }
  });

  test.runIf(hasShell)('a git that hangs does not hold the briefing', () => {
    const box = new Sandbox();
    doWork(begin(box)).stop().exit();
    chmodSync(box.write('../bin/git', '#!/bin/sh\nexec sleep 100\n'), 0o755);
    box.env.PATH = `${box.path('../bin')}:${box.env.PATH}`;
    expectWork(new Agent(box).start().briefing);
  });

  test.runIf(hasShell)('when the disk takes no more, the person is told and the briefing still comes', () => {
    const box = new Sandbox();
    const agent = doWork(begin(box));
    // A file size limit of zero fails every write, as a full disk does.
    const onFullDisk = (name, fields) =>
      answerOf(
        box.run('sh', ['-c', `trap '' XFSZ; ulimit -f 0; exec node "$0"`, bundle(name)], agent.hookCall(fields)),
      );
    expect(onFullDisk('stop').notice).toContain('could not save');
    expectWork(onFullDisk('session-start', { source: 'compact' }).briefing);
    agent.stop().exit();
    expectWork(nextBriefing(box));
  });

  test.runIf(hasShell)('a read-only project is reported, and its work is still restored from the log', () => {
    const box = new Sandbox();
    const agent = doWork(begin(box));
    box.sh('chmod -R a-w .');
    expect(hookAsUser(agent, 'stop').notice).toContain('could not save');
    hookAsUser(agent, 'session-end');
    expectWork(hookAsUser(new Agent(box), 'session-start', { source: 'startup' }).briefing);
    box.sh('chmod -R u+w .');
  });
});

test.runIf(hasShell)(
  "a session that cannot be read, and a read-only user's folder, cost the others nothing",
  async () => {
    const box = new Sandbox();
    const crashed = doWork(begin(box)).stop();
    await crashed.crash();
    const other = new Agent(box).prompt('Translate the footer.').edit('footer.html').stop().exit();
    const folders = `.claude/memory/sessions/${other.id} ${box.config}/session-continuity/open`;
    box.sh(`chmod 500 ${folders} && chmod 000 .claude/memory/sessions/${other.id}`);
    expectWork(hookAsUser(new Agent(box), 'session-start', { source: 'startup' }).briefing);
    expect(box.runAsUser([bundle('sc'), 'history'])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('chown'),
    });
    expect(box.runAsUser([bundle('sc'), 'doctor']).stdout).toContain('open cannot be written');
    box.sh(`chmod 700 ${folders}`);
  },
);

describe('no litter', () => {
  test('opening and closing the client leaves nothing in the project', () => {
    const box = new Sandbox();
    const before = treeOf(box.project);
    begin(box).exit();
    expect(box.has('.claude')).toBe(false);
    expect(treeOf(box.project)).toEqual(before);
  });

  test('a cd makes no second memory, in git or outside it', () => {
    for (const box of [new Sandbox(), new Sandbox({ git: false })]) {
      const agent = doWork(begin(box));
      agent.hook('stop', { cwd: box.path('src') });
      box.attempt(['save', '--next', 'Add the JPY case'], { cwd: 'src', env: agent.env });
      expect(box.has('src/.claude')).toBe(false);
      expect(box.sessionFile).toContain('Add the JPY case');
    }
  });

  test("a session in the home folder keeps its memory in the user's folder", () => {
    const box = new Sandbox();
    doWork(begin(box, { cwd: box.home }))
      .stop()
      .exit();
    expect(box.has(join(box.config, 'memory'))).toBe(false);
    const next = new Agent(box, { cwd: box.home });
    const { briefing } = next.start();
    expect(briefing).toContain(REQUEST);
    expect(briefing).not.toContain(RULE);
    expectWork(next.sc('resume'));
  });

  test("no hook rewrites git's index, so none can leave its lock", () => {
    const box = new Sandbox();
    box.touch('README.md', Date.now() + 60_000);
    const before = statSync(box.path('.git/index'));
    doWork(begin(box)).compact();
    expect(statSync(box.path('.git/index'))).toMatchObject({ ino: before.ino, mtimeMs: before.mtimeMs });
  });

  test('CLAUDE_ENV_FILE gets one line, once', () => {
    const agent = new Agent(new Sandbox());
    agent.env.CLAUDE_ENV_FILE = agent.box.write('../env.sh', 'export A=1');
    for (const source of ['startup', 'compact', 'compact']) agent.start(source);
    expect(agent.box.read('../env.sh')).toMatch(/^export A=1\nexport PATH=.*\n$/);
  });

  test("memory is private, and a user's npm pack never ships it", () => {
    const box = new Sandbox({ files: { 'package.json': '{"name":"shop","version":"1.0.0","files":[".claude"]}' } });
    box.write('.claude/specs/a.md', '# A');
    doWork(begin(box)).stop();
    const [{ files }] = JSON.parse(box.npm(['pack', '--dry-run', '--json']));
    expect(files.map(({ path }) => path)).toEqual(['.claude/specs/a.md', 'package.json']);
    if (hasShell) expect(pathsIn(box.path('.claude/memory')).filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  });

  test.each([
    ['SESSION_CONTINUITY=off', (box) => Object.assign(box.env, { SESSION_CONTINUITY: 'off' })],
    ['"enabled": false', (box) => box.settings({ enabled: false })],
  ])('%s does nothing at all', (_, turnOff) => {
    const box = new Sandbox();
    turnOff(box);
    const agent = doWork(new Agent(box));
    for (const ran of runAll(box, agent.hookCall({ source: 'startup' }))) expect(ran.stdout).toBe('');
    expect(box.stored).toBe('');
  });
});

test('with no SessionStart and no variable to say where the session began, its log does', () => {
  const box = new Sandbox({ git: false });
  const agent = doWork(new Agent(box));
  agent.env.CLAUDE_PROJECT_DIR = '';
  agent.hook('stop', { cwd: box.path('src') });
  expect([box.has('.claude'), box.has('src/.claude')]).toEqual([true, false]);
});

test("a moved project is listed again, and a copy does not read on in the original's log", () => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop();
  cpSync(box.project, box.path('../copy'), { recursive: true, preserveTimestamps: true });
  agent.prompt('Now cache the totals.').exit();
  expect(box.sc('brief', '--root', '../copy')).not.toContain('cache the totals');
  renameSync(box.path('../copy'), box.path('../moved'));
  begin(box, { cwd: '../moved' });
  expect(box.json('projects').map(({ name }) => name)).toContain('moved');
});

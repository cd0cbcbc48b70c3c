import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, answerOf } from '../support/agent.ts';
import { commandOf, fire } from '../support/installed.ts';
import { Sandbox } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';
import { doWork, expectWork } from '../support/work.ts';

// Only hook.sh starts the launcher. On Windows the host runs the bundles itself.

/** A session with work in its log, whose SessionStart has run through the installed command. */
function started() {
  const box = new Sandbox();
  box.sc('install');
  const agent = new Agent(box);
  fire(agent, 'SessionStart');
  return { box, agent: doWork(agent), app: (name) => join(box.config, 'session-continuity/app', name) };
}

test.runIf(hasShell)('hooks run from a code cache, which a changed bundle or a spoilt cache cannot mislead', () => {
  const box = new Sandbox();
  box.sc('install');
  const agent = doWork(new Agent(box));
  const bundle = join(box.config, 'session-continuity/app/dist/session-start.cjs');
  agent.env.SESSION_CONTINUITY = 'off';
  fire(agent, 'SessionStart');
  expect(box.has(`${bundle}.cache`)).toBe(false);
  agent.env.SESSION_CONTINUITY = '';
  expectWork(fire(agent, 'SessionStart').briefing);
  expect(box.has(`${bundle}.cache`)).toBe(true);
  const shared = join(bundle, '../hooks.cjs');
  box.write(shared, box.read(shared).replace('# Session briefing', '# Session BRIEFING'));
  expect(fire(agent, 'SessionStart').briefing).toContain('# Session BRIEFING');
  box.write(`${bundle}.cache`, '');
  expectWork(fire(agent, 'SessionStart').briefing);
});

test.runIf(hasShell)('a code cache with a zeroed block is not run, wherever the block lies', () => {
  const { box, agent, app } = started();
  for (let i = 0; i < 4; i++) fire(agent, 'Stop');
  const cache = readFileSync(app('dist/stop.cjs.cache'));
  for (const share of [0.05, 0.3, 0.6, 0.9]) {
    const at = Math.floor(cache.length * share);
    box.write(app('dist/stop.cjs.cache'), Buffer.from(cache).fill(0, at, at + 4096));
    fire(agent.prompt(`Check the ledger at ${share}.`), 'Stop');
    expect(box.sessionFile).toContain(`Check the ledger at ${share}.`);
  }
  expect(fire(agent, 'UserPromptSubmit').notice).toBe('');
});

test.runIf(hasShell)("another user's code cache costs only time", () => {
  const { box, agent, app } = started();
  chmodSync(box.write(app('dist/stop.cjs.cache'), 'theirs'), 0);
  expect(answerOf(box.runAsUser([app('dist/launch.cjs'), app('dist/stop.cjs')], agent.hookCall())).notice).toBe('');
  expectWork(box.sessionFile);
});

test.runIf(hasShell)('a Node that cannot start is told of, with exit 0', () => {
  const { agent } = started();
  agent.env.NODE_OPTIONS = '--require ./gone.cjs';
  expect(fire(agent, 'SessionStart').notice).toContain('Check its version and NODE_OPTIONS');
  expect(fire(agent, 'Stop').notice).toBe('');
  agent.env.NODE_OPTIONS = '';
  expect(fire(agent, 'UserPromptSubmit').notice).toContain('Check its version and NODE_OPTIONS');
});

test.runIf(hasShell)('a damaged bundle is told of, and a damaged or missing launcher never blocks', () => {
  const { box, agent, app } = started();
  box.write(app('dist/hooks.cjs'), box.read(app('dist/hooks.cjs')).slice(0, 5000));
  fire(agent, 'Stop');
  expect(fire(agent, 'UserPromptSubmit').notice).toContain('its files are damaged');
  const command = commandOf(box, 'Stop');
  box.write(app('hook.sh'), 'if [');
  expect(box.run('/bin/sh', ['-c', command]).status).toBe(0);
  rmSync(app('.'), { recursive: true });
  expect(box.run('/bin/sh', ['-c', command]).status).toBe(0);
});

test.runIf(hasShell).each([
  ['/bin/sh @ # || true', (launcher, bundle) => `/bin/sh ${launcher} ${bundle} || true`],
  ['exec /bin/sh -c …', (launcher, bundle) => `exec /bin/sh -c 'trap "exit 0" EXIT; . "$0"' ${launcher} ${bundle}`],
])('commands in the earlier form `%s` work, and installing again replaces them', (_, commandFor) => {
  const { box, agent, app } = started();
  const file = join(box.config, 'settings.json');
  const current = JSON.parse(box.read(file));
  const bundles = { SessionStart: 'session-start', PreCompact: 'pre-compact', Stop: 'stop', SessionEnd: 'session-end' };
  const hooks = Object.entries(bundles).map(([hook, name]) => [
    hook,
    [
      {
        hooks: [
          {
            type: 'command',
            command: commandFor(app('hook.sh'), `${name}.cjs`),
            timeout: hook === 'SessionEnd' ? 3 : 10,
          },
        ],
      },
    ],
  ]);
  box.write(file, JSON.stringify({ ...current, hooks: Object.fromEntries(hooks) }));
  expect(box.sc('doctor')).toContain('saved and restored a trial session');
  // The host waits for this Stop, and shows what it says.
  box.settings({ budget: 1 });
  expect(fire(agent, 'Stop').notice).toContain('"budget"');
  expectWork(box.sessionFile);
  box.sc('install');
  expect(JSON.parse(box.read(file))).toEqual(current);
});

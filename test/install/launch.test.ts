import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, answerOf } from '../support/agent.ts';
import { commandOf, fire } from '../support/installed.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork } from '../support/work.ts';

/** A session with work in its log, whose SessionStart has run through the installed command. */
function started() {
  const box = new Sandbox();
  box.sc('install');
  const agent = new Agent(box);
  fire(agent, 'SessionStart');
  return { box, agent: doWork(agent), app: (name) => join(box.config, 'session-continuity/app', name) };
}

/** Stands in for stop.cjs, and reports how Node was started. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: it is source text
const REPORTER = 'console.log(JSON.stringify({ systemMessage: `${process.ppid} ${process.execArgv}` }))';

test('hooks run from a code cache, which a changed bundle or a spoilt cache cannot mislead', () => {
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
  box.write(bundle, box.read(bundle).replace('# Session briefing', '# Session BRIEFING'));
  expect(fire(agent, 'SessionStart').briefing).toContain('# Session BRIEFING');
  box.write(`${bundle}.cache`, '');
  expectWork(fire(agent, 'SessionStart').briefing);
});

test('Stop saves the same with its flags as without, and says nothing', () => {
  const { box, agent, app } = started();
  expect(fire(agent, 'Stop').notice).toBe('');
  expectWork(box.sessionFile);
  const fast = box.sessionFile;
  rmSync(app('dist/tried-node.cache'));
  rmSync(box.path('.claude/memory'), { recursive: true });
  fire(agent, 'Stop');
  const timeless = (text) => text.replace(/.*(?:Last checkpoint|<!--).*/g, '');
  expect(timeless(box.sessionFile)).toBe(timeless(fast));
  expect(box.json('validate').ok).toBe(true);
});

test('Stop is the one process that the host started, and a Node that was not tried gets no flags', () => {
  const { box, agent, app } = started();
  box.write(app('dist/stop.cjs'), REPORTER);
  expect(fire(agent, 'Stop').notice).toMatch(new RegExp(`^${process.pid} --no-opt`));

  const future = box.write('../future.cjs', "Object.defineProperty(process.versions, 'node', { value: '99.0.0' });");
  agent.env.NODE_OPTIONS = `--require ${future}`;
  expectWork(fire(agent, 'SessionStart').briefing);
  agent.env.NODE_OPTIONS = '';
  expect(fire(agent, 'Stop').notice).toMatch(/^\d+ $/);
});

test("another user's code cache costs only time", () => {
  const { box, agent, app } = started();
  chmodSync(box.write(app('dist/stop.cjs.cache'), 'theirs'), 0);
  expect(answerOf(box.runAsUser([app('dist/launch.cjs'), app('dist/stop.cjs')], agent.hookCall())).notice).toBe('');
  expectWork(box.sessionFile);
});

test('where Node refuses its bindings, a hook does the same without them', () => {
  const { box, agent } = started();
  const refuse = box.write('../refuse.cjs', "process.binding = () => { throw new Error('refused'); };");
  agent.env.NODE_OPTIONS = `--require ${refuse}`;
  expect(fire(agent, 'Stop').notice).toBe('');
  expectWork(box.sessionFile);
  expect(box.json('validate').ok).toBe(true);
});

test('a Node that cannot start is told of, with exit 0', () => {
  const { agent } = started();
  agent.env.NODE_OPTIONS = '--require ./gone.cjs';
  const command = commandOf(agent.box, 'Stop');
  const ran = agent.box.run('/bin/sh', ['-c', command], agent.hookCall());
  expect(ran).toMatchObject({ status: 0, stdout: expect.stringContaining('Check its version and NODE_OPTIONS') });
});

test('a damaged bundle is told of, and a damaged or missing launcher never blocks', () => {
  const { box, agent, app } = started();
  box.write(app('dist/stop.cjs'), box.read(app('dist/stop.cjs')).slice(0, 5000));
  expect(fire(agent, 'Stop').notice).toContain('its files are damaged');
  const command = commandOf(box, 'Stop');
  box.write(app('hook.sh'), 'if [');
  expect(box.run('/bin/sh', ['-c', command]).status).toBe(0);
  rmSync(app('.'), { recursive: true });
  expect(box.run('/bin/sh', ['-c', command]).status).toBe(0);
});

test('commands in the form `/bin/sh hook.sh … || true` work, and installing again replaces them', () => {
  const { box, agent } = started();
  const file = join(box.config, 'settings.json');
  const current = box.read(file);
  box.write(file, current.replace(/exec \/bin\/sh -c '[^']+' (.+)"/g, '/bin/sh $1 || true"'));
  expect(box.read(file)).toMatch(/"\/bin\/sh \S+hook\.sh'? stop\.cjs \|\| true"/);
  fire(agent, 'Stop');
  expectWork(box.sessionFile);
  expect(box.sc('doctor')).toContain('saved and restored a trial session');
  box.sc('install');
  expect(box.read(file)).toBe(current);
});

import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { launchersFor } from '../../src/install/launchers.ts';
import { findProgram } from '../../src/system/spawn.ts';
import { shellWord } from '../../src/text/quoting.ts';
import { Agent, answerOf, begin, nextBriefing } from '../support/agent.ts';
import { bundle, Sandbox } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';
import { doWork, expectWork } from '../support/work.ts';

// What can be shown of macOS, and of other versions of Node, on Linux.

const isHere = (program) => hasShell && findProgram(program);
// On macOS /bin/sh is any one of these.
const SHELLS = ['bash --posix', 'dash', 'zsh --emulate sh'].filter((line) => isHere(line.split(' ')[0]));
const DARWIN = "Object.defineProperty(process, 'platform', { value: 'darwin' });";
const statesOn = (box, preload) =>
  JSON.parse(box.run(process.execPath, ['-r', preload, bundle('sc'), 'history', '--json']).stdout).map(
    ({ state }) => state,
  );

test.each(SHELLS)('the hook commands work with %s as sh, also once the program is gone', (shell) => {
  const box = new Sandbox({ homeName: "Zoë O'Neil" });
  box.sc('install');
  const { hooks } = JSON.parse(box.read(`${box.config}/settings.json`));
  const fire = (agent, event) =>
    box.run('sh', ['-c', hooks[event][0].hooks[0].command.replace('/bin/sh', shell)], agent.hookCall());
  const agent = doWork(new Agent(box));
  for (const event of ['UserPromptSubmit', 'Stop', 'SessionEnd'])
    expect(fire(agent, event)).toEqual({ status: 0, stdout: '', stderr: '' });
  expectWork(answerOf(fire(new Agent(box), 'SessionStart')).briefing);
  box.remove(`${box.config}/session-continuity/app`);
  expect(fire(agent, 'Stop').status).toBe(0);
});

test.each(['bash', 'dash', 'zsh'].filter(isHere))('a printed word reaches a command whole through %s', (shell) => {
  const words = ['=ls', '~', "it's", '*', '!!', '$HOME', 'a b', '#', '{a,b}', 'a=b'];
  const { stdout } = new Sandbox({ git: false }).run(shell, ['-c', `printf '%s\\n' ${words.map(shellWord).join(' ')}`]);
  expect(stdout).toBe(`${words.join('\n')}\n`);
});

test.runIf(hasShell)('a project reached through a link, with decomposed names, is one project with one file', () => {
  const box = new Sandbox({ files: { ['résumé.ts'.normalize('NFD')]: '' } });
  symlinkSync(box.dir, `${box.dir}/tmp`);
  begin(box, { cwd: '../tmp/shop' })
    .prompt('Fix the parser.')
    .edit('résumé.ts'.normalize('NFD'))
    .reply('Done.')
    .stop()
    .exit();
  const briefing = nextBriefing(box);
  expect(briefing).toContain('- Uncommitted: résumé.ts\n');
  expect(briefing).not.toMatch(/now gone|also uncommitted|short form/);
});

test('a live session has not crashed where a sandbox forbids signals and ps', () => {
  const box = new Sandbox();
  const open = box.write('../darwin.cjs', DARWIN);
  const sandboxed = box.write(
    '../sandboxed.cjs',
    `${DARWIN} process.kill = () => { throw Object.assign(new Error(), { code: 'EPERM' }); };
    require('child_process').spawnSync = () => ({ status: 1, signal: null, stdout: '' });`,
  );
  box.run(process.execPath, ['-r', open, bundle('stop')], doWork(new Agent(box)).hookCall());
  for (const preload of [open, sandboxed]) expect(statesOn(box, preload)).toEqual(['running']);
});

test.runIf(isHere('ps'))('by ps, a client that was killed has crashed before its parent has collected it', () => {
  const box = new Sandbox();
  const darwin = box.write('../darwin.cjs', DARWIN);
  const agent = doWork(new Agent(box));
  box.run(process.execPath, ['-r', darwin, bundle('stop')], agent.hookCall());
  // This test never yields, so Node cannot collect it.
  agent.client.kill('SIGKILL');
  while (!box.run('ps', ['-o', 'state=', '-p', String(agent.client.pid)]).stdout.startsWith('Z'));
  expect(statesOn(box, darwin)).toEqual(['crashed']);
});

test("the launchers name Homebrew's Node by the link that outlasts an upgrade", () => {
  const scripts = launchersFor({
    platform: 'darwin',
    app: '/app',
    node: '/opt/homebrew/Cellar/node@22/22.12.0_1/bin/node',
  });
  for (const script of Object.values(scripts)) expect(script).toContain('node=/opt/homebrew/opt/node@22/bin/node\n');
});

test('a Node without getBuiltinModule gets one line that names the versions', () => {
  const box = new Sandbox();
  const old = (...args) =>
    box.run(
      process.execPath,
      ['-r', box.write('../old.cjs', 'delete process.getBuiltinModule'), ...args],
      new Agent(box).hookCall(),
    );
  expect(old(bundle('sc'), 'doctor')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^.*20\.16.*22\.3.*\n$/),
  });
  expect(answerOf(old(bundle('launch'), bundle('session-start'))).notice).toContain('22.3');
  expect(old(bundle('stop'))).toEqual({ status: 0, stdout: '', stderr: '' });
});

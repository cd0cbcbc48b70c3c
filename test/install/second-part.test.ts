import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeSetup } from '../../src/hosts/claude-code/setup.ts';
import { codexSetup } from '../../src/hosts/codex/setup.ts';
import { launchersFor } from '../../src/install/launchers.ts';
import { Agent } from '../support/agent.ts';
import { fire } from '../support/installed.ts';
import { ROOT, Sandbox, treeOf } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';
import { doWork } from '../support/work.ts';

const startsIn = (box, file) => JSON.parse(box.read(file)).hooks.SessionStart.map(({ hooks }) => hooks[0]);
const lineOf = ({ command, args = [] }) => [command, ...args].join(' ');

test('Claude Code and Codex get the start hook twice, and the second has the flag', () => {
  const box = new Sandbox();
  box.sc('install', '--host', 'claude', '--host', 'codex');
  box.sc('install', '--project');
  const files = [
    `${box.config}/settings.json`,
    `${box.home}/.codex/hooks.json`,
    '.claude/settings.json',
    `${ROOT}/hooks/hooks.json`,
  ];
  const windows = { platform: 'win32', home: 'C:\\u', env: {}, app: 'C:\\u\\app', node: 'C:\\node.exe' };
  const pairs = [
    ...files.map((file) => startsIn(box, file)),
    ...[claudeSetup(windows), codexSetup(windows)].map(({ hooks, secondPart }) => [hooks.SessionStart, secondPart]),
  ];
  for (const [first, ...rest] of pairs)
    expect(rest.map(lineOf)).toEqual([lineOf(first).replace(/(?: \|\| true)?$/, ' part-2$&')]);
  expect(launchersFor(windows)['hook.cmd']).toContain('%1" %2 %3');
  expect(box.json('install', '--host', 'claude', '--host', 'codex').changes).toEqual([]);
});

test('an upgrade moves no hook that Codex has approved, and doctor asks for the new one', () => {
  const box = new Sandbox();
  const file = join(box.home, '.codex/hooks.json');
  const theirs = { hooks: [{ type: 'command', command: 'echo hello' }] };
  box.sc('install', '--host', 'codex');
  const { hooks } = JSON.parse(box.read(file));
  const second = hooks.SessionStart.splice(1, 1, theirs);
  box.write(file, JSON.stringify({ hooks }));
  const approve = (...keys) =>
    box.write(
      join(box.home, '.codex/config.toml'),
      keys.map((key) => `[hooks.state."${file}:${key}:0"]\ntrusted_hash = "x"\n`).join(''),
    );
  const approved = ['session_start:0', 'pre_compact:0', 'stop:0', 'session_end:0'];
  const faults = () =>
    JSON.parse(box.attempt(['doctor', '--json']).stdout)
      .checks.filter(({ ok, name }) => !ok && name.startsWith('codex'))
      .map(({ detail }) => detail);
  approve(...approved);
  expect(box.sc('doctor')).toMatch(/^✓ codex briefings: .*lacks the second SessionStart hook/m);

  box.sc('install', '--host', 'codex');
  expect(JSON.parse(box.read(file)).hooks).toEqual({ ...hooks, SessionStart: [...hooks.SessionStart, ...second] });
  expect(faults()).toEqual([expect.stringContaining('not yet approved: SessionStart (1 of 5)')]);
  approve(...approved, 'session_start:2');
  expect(faults()).toEqual([]);
  box.sc('uninstall');
  expect(JSON.parse(box.read(file))).toEqual({ hooks: { SessionStart: [theirs] } });
});

test.runIf(hasShell)('the second hook writes nothing, and leaves it to the first to report a broken install', () => {
  const box = new Sandbox();
  box.sc('install');
  const agent = doWork(new Agent(box));
  const written = () => Object.entries(treeOf(box.dir)).filter(([name]) => !name.endsWith('.cache'));
  const before = written();
  expect(fire(agent, 'SessionStart', undefined, 'compact', 2)).toEqual({ briefing: '', notice: '' });
  expect(written()).toEqual(before);
  box.remove(join(box.config, 'session-continuity/app/dist/launch.cjs'));
  expect(fire(agent, 'SessionStart').notice).toContain('files are missing');
  expect(fire(agent, 'SessionStart', undefined, 'compact', 2).notice).toBe('');
});

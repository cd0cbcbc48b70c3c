import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveSetup } from '../../src/install/manifest.ts';
import { originalOf, withOurEntries, withoutOurEntries } from '../../src/install/registration.ts';
import { Sandbox, succeeded, treeOf } from '../support/sandbox.ts';

const HOSTS = ['opencode', 'copilot', 'pi', 'qwen', 'gemini'];
const PLUGIN = '.config/opencode/plugins/session-continuity.js';
const SKILL = '.agents/skills/session-continuity/SKILL.md';
const flags = (...hosts) => hosts.flatMap((host) => ['--host', host]);
const checksOf = (box, ok) =>
  JSON.parse(box.attempt(['doctor', '--json']).stdout)
    .checks.filter((check) => check.ok === ok)
    .map(({ name }) => name);

test('doctor tries each installed host, and notices a changed file and a hook that does no work', () => {
  const box = new Sandbox({ homeName: "Zoë O'Neil $x" });
  box.sc('install', ...flags(...HOSTS));
  const names = HOSTS.map((host) => `${host} hooks`);
  expect(checksOf(box, true)).toEqual(expect.arrayContaining(names));

  box.write(join(box.home, PLUGIN), `${box.read(join(box.home, PLUGIN))}throw 1;`);
  expect(checksOf(box, false)).toEqual(['opencode hooks']);
  box.write(join(box.config, 'session-continuity/app/dist/stop.cjs'), '');
  expect(checksOf(box, false)).toEqual(names);
});

test('`--host all` sets up the clients that have a folder or a program, and plain install names them', () => {
  const box = new Sandbox();
  // Our own folder inside Claude Code's is no sign of it, and neither is just any program called pi.
  box.write(join(box.config, 'session-continuity/errors.log'), '');
  box.env.PATH = dirname(box.write('../bin/pi', ''));
  expect(box.attempt(['install', '--host', 'all']).stderr).toContain('No client was found');

  box.write('../bin/copilot', '');
  box.write(join(box.home, '.qwen/settings.json'), '{}');
  expect(box.sc('install', '--dry-run')).toContain('Also on this machine: copilot, qwen.');
  expect(box.sc('install', '--host', 'all')).toContain('Found on this machine: copilot, qwen.');
  expect(box.has(join(box.home, '.copilot/hooks/session-continuity.json'))).toBe(true);
  expect(box.has(join(box.config, 'settings.json'))).toBe(false);
  expect(box.sc('install')).not.toContain('Also on this machine');
  box.sc('uninstall', '--host', 'all');
  expect(box.read(join(box.home, '.qwen/settings.json'))).toBe('{}');
});

test('the skill that hosts share goes with the last of them', () => {
  const box = new Sandbox();
  box.sc('install', ...flags('claude', 'codex', 'pi'));
  box.sc('uninstall', '--host', 'codex');
  expect(box.has(join(box.home, SKILL))).toBe(true);
  box.sc('uninstall', '--host', 'pi');
  expect(box.has(join(box.home, SKILL))).toBe(false);
});

test("a skill folder that is linked to Claude Code's keeps Claude Code's skill", () => {
  const box = new Sandbox();
  for (const folder of ['.claude/skills', '.agents']) mkdirSync(join(box.home, folder), { recursive: true });
  symlinkSync(join(box.config, 'skills'), join(box.home, '.agents/skills'), 'junction');
  box.sc('install', ...flags('claude', 'codex'));
  const skill = box.read(join(box.home, SKILL));
  expect(skill).toContain('session-continuity save');
  expect(skill).not.toContain(box.home);
  expect(box.json('install', ...flags('codex', 'claude')).changes).toEqual([]);
  expect(box.json('install', '--host', 'codex').changes).toEqual([]);
  box.sc('uninstall', '--host', 'codex');
  expect(box.read(join(box.home, SKILL))).toBe(skill);
});

test('settings that we never touched need not be valid for uninstall', () => {
  const box = new Sandbox();
  const text = '{ // mine\n"permissions": {"allow": ["Bash(session-continuity log *)"]}}';
  const file = box.write(join(box.config, 'settings.json'), text);
  box.sc('install', '--host', 'qwen');
  box.sc('uninstall');
  expect(treeOf(box.home)).toEqual({ '.claude/settings.json': box.read(file) });
  expect(box.read(file)).toBe(text);
});

test("somebody else's file of our name is neither replaced nor removed", () => {
  const box = new Sandbox();
  box.write(join(box.home, PLUGIN), 'export default () => ({});');
  const before = treeOf(box.home);
  expect(box.attempt(['install', '--host', 'opencode']).stderr).toContain('is not ours');
  box.sc('uninstall', '--host', 'opencode');
  expect(treeOf(box.home)).toEqual(before);
});

test('an empty container that holds nothing of ours is given back byte for byte', () => {
  const setup = resolveSetup('gemini');
  const earlier = { ...setup, hooks: undefined, events: undefined };
  const text = '{ "hooks": { } }';
  expect(withoutOurEntries(setup, withOurEntries(earlier, text), originalOf(earlier, text))).toBe(text);
});

test('no handler of a plugin throws, whatever it is given and whether or not the program is there', () => {
  const box = new Sandbox();
  box.sc('install', ...flags('opencode', 'pi'));
  box.write('../opencode.mjs', box.read(join(box.home, PLUGIN)));
  box.write('../pi.mjs', box.read(join(box.home, '.pi/agent/extensions/session-continuity.js')));
  const script = box.write(
    '../host.mjs',
    `import opencode from './opencode.mjs';
    import pi from './pi.mjs';
    const handlers = Object.values(await opencode({ client: {} }));
    await pi({ on: (_, handler) => handlers.push(handler) });
    for (const handler of handlers) for (const input of [undefined, { sessionID: 's', event: {} }]) await handler(input, input);
    process.stdout.write(String(handlers.length));`,
  );
  expect(succeeded(box.run(process.execPath, [script]))).toBe('16');
  rmSync(join(box.config, 'session-continuity/app'), { recursive: true });
  expect(succeeded(box.run(process.execPath, [script]))).toBe('0');
});

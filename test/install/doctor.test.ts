import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dockerIgnores } from '../../src/install/ignore-checks.ts';
import { Sandbox, treeOf } from '../support/sandbox.ts';

const faultsOf = (box) => {
  const { status, stdout } = box.attempt(['doctor', '--json']);
  expect(status).toBe(1);
  const failed = JSON.parse(stdout).checks.filter(({ ok }) => !ok);
  return Object.fromEntries(failed.map(({ name, detail, cure }) => [name, `${detail} ${cure}`]));
};

test('before installing it says how to, and afterwards it passes and leaves nothing behind', () => {
  const box = new Sandbox();
  expect(faultsOf(box)).toEqual({ claude: expect.stringContaining('install --host claude') });
  box.sc('install');
  const names = () => Object.keys(treeOf(box.dir)).filter((name) => !name.endsWith('.cache'));
  const before = names();
  expect(box.sc('doctor')).toContain('saved and restored a trial session');
  expect(names()).toEqual(before);
});

test('each thing that is wrong comes with its cure', () => {
  const box = new Sandbox({ files: { Dockerfile: 'COPY . .\n' } });
  box.sc('install', '--host', 'claude', '--host', 'codex');
  box.sc('save', '--next', 'Add the JPY case');
  box.write('.claude/settings.local.json', '{"disableAllHooks": true}');
  box.hook('stop');
  expect(faultsOf(box)).toEqual({
    'codex approval': expect.stringContaining('approve'),
    docker: expect.stringContaining('.dockerignore'),
    enabled: expect.stringContaining('disableAllHooks'),
    log: expect.stringContaining('input was empty'),
  });
});

test.each(['off', 'OFF', '0', 'false'])('SESSION_CONTINUITY=%s is reported, wherever it is set', (value) => {
  const box = new Sandbox();
  box.write('.claude/settings.json', JSON.stringify({ env: { SESSION_CONTINUITY: value } }));
  expect(faultsOf(box).enabled).toContain('env.SESSION_CONTINUITY');
  box.write('.claude/settings.json', '{}');
  box.env.SESSION_CONTINUITY = value;
  expect(faultsOf(box).enabled).toContain(`SESSION_CONTINUITY=${value}`);
});

test.each([
  ['qwen', 'home', 'disableAllHooks', '"disableAllHooks": true'],
  ['gemini', 'home', 'hooksConfig.enabled', '"hooksConfig": {"enabled": false}'],
  ['gemini', 'project', 'hooksConfig.disabled', '"hooksConfig": {"disabled": ["session-continuity"]}'],
])("%s's hooks that are switched off in the %s by %s are reported", (host, place, key, setting) => {
  const box = new Sandbox();
  box.write(join(box[place], `.${host}/settings.json`), `{ // for now\n${setting}}`);
  box.sc('install', '--host', host);
  expect(faultsOf(box)).toEqual({ enabled: expect.stringContaining(key) });
});

test('a missing bundle, and one that does no work, both fail', () => {
  const box = new Sandbox();
  box.sc('install');
  const stop = box.write(join(box.config, 'session-continuity/app/dist/stop.cjs'), '');
  expect(faultsOf(box)).toEqual({ 'claude hooks': expect.stringContaining('Stop did not do its work') });
  rmSync(stop);
  expect(faultsOf(box).bundles).toContain('dist/stop.cjs');
});

test.each([
  ['.claude', true],
  ['/.claude/memory/\r\n', true],
  ['**/memory', true],
  ['.*', true],
  ['*\n!src', true],
  ['.claude\n!.claude', false],
  ['memory\n# .claude', false],
])('a .dockerignore of %j keeps memory out: %s', (text, expected) => {
  expect(dockerIgnores(text)).toBe(expected);
});

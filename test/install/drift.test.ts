import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { findHost, HOSTS } from '../../src/hosts/registry.ts';
import { surveyLog } from '../../src/hosts/survey.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { ROOT, Sandbox } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';

const checkOf = (box, name) =>
  JSON.parse(box.attempt(['doctor', '--json']).stdout).checks.find((check) => check.name === name);

test.runIf(hasShell)('doctor fails for a client that is too old, and for no other', () => {
  const box = new Sandbox();
  box.sc('install', '--host', 'qwen');
  box.env.PATH = `${dirname(box.path('../bin/qwen'))}${delimiter}${box.env.PATH}`;
  const checkWith = (script) => {
    chmodSync(box.write('../bin/qwen', `#!/bin/sh\n${script}\n`), 0o755);
    return checkOf(box, 'qwen version');
  };
  const { oldestVersion } = findHost('qwen');
  // As text, 0.9 would come after 0.15.
  expect(checkWith('echo 0.9.0')).toMatchObject({ ok: false, detail: expect.stringContaining(oldestVersion) });
  expect(checkWith(`echo 'qwen-code ${oldestVersion} (abc)'`).ok).toBe(true);
  expect(checkWith('echo Node 0.0.1 is too old; exit 1')).toBeUndefined();
});

test('doctor reads the newest log that has a conversation, and says when its format has changed', () => {
  const box = new Sandbox();
  box.sc('install');
  const aged = (log, minutes) => box.touch(log.path, Date.now() - minutes * 60_000);
  const changed = new ClaudeLog(box).row({ type: 'human_turn', body: 'Fix it.' }).reply('Done.');
  aged(changed, 3);
  aged(new ClaudeLog(box).prompt('Fix the refunds.').reply('Done.'), 2);
  aged(new ClaudeLog(box).row({ type: 'system', subtype: 'local_command', content: '' }), 0);
  expect(checkOf(box, 'claude logs').ok).toBe(true);

  aged(changed, 1);
  expect(checkOf(box, 'claude logs')).toMatchObject({
    ok: false,
    detail: expect.stringContaining(`format has changed: ${changed.path}`),
  });
});

test.each(HOSTS)("$name's real log can be read, and is noticed once its rows have other names", ({ name, logs }) => {
  const folder = join(ROOT, 'test/fixtures/conformance', name);
  const [file] = readdirSync(folder).sort();
  expect(surveyLog(logs, join(folder, file))).toBe('read');
  const renamed = readFileSync(join(folder, file), 'utf8').replace(/"(type|kind)":"([\w.-]+)"/g, '"$1":"$2_v2"');
  expect(surveyLog(logs, new Sandbox({ git: false }).write(file, renamed))).toBe('unreadable');
});

test('the manual gives the oldest version of each host', () => {
  const rows = readFileSync(join(ROOT, 'docs/hosts.md'), 'utf8').split('\n');
  for (const { name, oldestVersion } of HOSTS)
    expect(rows.find((row) => row.startsWith(`| \`${name}\``))).toContain(`| ${oldestVersion} |`);
});

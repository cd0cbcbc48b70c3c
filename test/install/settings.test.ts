import { chmodSync, lstatSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { resolveSetup } from '../../src/install/manifest.ts';
import { originalOf, withOurEntries, withoutOurEntries } from '../../src/install/registration.ts';
import { Sandbox, treeOf } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';
import { namesUnder } from '../support/tree.ts';

const THEIRS = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] }, model: 'opus' };
const settingsOf = (box) => join(box.config, 'settings.json');

function expectRoundTrip(client, text) {
  const setup = resolveSetup(client);
  const installed = withOurEntries(setup, text);
  expect(installed).toContain('session-continuity');
  expect(withOurEntries(setup, installed)).toBe(installed);
  expect(withoutOurEntries(setup, installed, originalOf(setup, text))).toBe(text);
  return installed;
}

test.each([
  ['two spaces', `${JSON.stringify(THEIRS, null, 2)}\n`],
  ['tabs and no last line break', JSON.stringify(THEIRS, null, '\t')],
  ['one line', JSON.stringify(THEIRS)],
  ['a BOM and CRLF', `\ufeff${JSON.stringify(THEIRS, null, 4).replaceAll('\n', '\r\n')}\r\n`],
  ['empty containers', '{ "hooks": { "Stop": [ ] }, "permissions": {\n} }'],
  ['numbers and escapes', '{"a": 1.50, "b": "\\u00e9", "c": 12345678901234567890}'],
  ['one of our rules', '{"permissions": {"allow": ["Bash(session-continuity save *)"]}}'],
  ['an empty object', '{}'],
  ['an empty file', ''],
  ['no file', undefined],
])('settings with %s are installed into once, and given back byte for byte', (_, text) => {
  const installed = JSON.parse(expectRoundTrip('claude', text).replace('\ufeff', ''));
  expect(Object.keys(installed.hooks).sort()).toEqual([
    'PreCompact',
    'SessionEnd',
    'SessionStart',
    'Stop',
    'SubagentStart',
    'SubagentStop',
    'UserPromptSubmit',
  ]);
  expect(installed.hooks.Stop.at(-1).hooks[0].command).toContain('stop.cjs');
});

test.each([
  ['cursor', '{\n  // mine\n  "mcpServers": {\n    "db": { "command": "db" } // local\n  }\n}\n', 'mcpServers'],
  ['vscode', '{\n\t"servers": {\n\t\t"db": { "command": "db", },\n\t},\n\t/* end */\n}', 'servers'],
  ['gemini', '{ "mcpServers": { "db": { "command": "db" } }, "theme": "dark" }', 'mcpServers'],
])("%s's comments and other servers are kept", (client, text, key) => {
  expect(Object.keys(parse(expectRoundTrip(client, text))[key])).toEqual(['db', 'session-continuity']);
});

describe('through the command', () => {
  test('every host is installed, left alone by a second run, and undone exactly', () => {
    const box = new Sandbox();
    box.write(settingsOf(box), JSON.stringify(THEIRS));
    const before = treeOf(box.home);
    const hosts = 'claude codex opencode copilot pi qwen gemini cursor vscode windsurf claude-desktop'
      .split(' ')
      .flatMap((h) => ['--host', h]);
    expect(box.sc('install', ...hosts, '--dry-run')).toContain(settingsOf(box));
    expect(treeOf(box.home)).toEqual(before);

    expect(box.sc('install', ...hosts)).toMatch(/approve the session[\s\S]*export PATH=/);
    expect(Object.keys(treeOf(box.home))).toEqual(
      expect.arrayContaining([
        '.agents/skills/session-continuity/SKILL.md',
        '.claude/skills/session-continuity/references/gates.md',
        '.codeium/windsurf/mcp_config.json',
        '.codex/hooks.json',
        '.config/Claude/claude_desktop_config.json',
        '.config/Code/User/mcp.json',
        '.config/opencode/plugins/session-continuity.js',
        '.copilot/hooks/session-continuity.json',
        '.cursor/mcp.json',
        '.pi/agent/extensions/session-continuity.js',
        '.qwen/settings.json',
        '.gemini/settings.json',
      ]),
    );
    expect(box.has(join(box.home, '.codex/config.toml'))).toBe(false);
    expect(box.json('install', ...hosts).changes).toEqual([]);
    box.sc('uninstall');
    expect(treeOf(box.home)).toEqual(before);
    expect(namesUnder(box.home)).toEqual(['.claude', '.claude/settings.json']);
  });

  test('uninstall keeps what the person added since, and their memory', () => {
    const box = new Sandbox();
    box.sc('install');
    box.sc('decide', 'Store money as integer cents');
    box.write(settingsOf(box), box.read(settingsOf(box)).replace('{', '{ "model": "opus",'));
    box.sc('uninstall');
    expect(JSON.parse(box.read(settingsOf(box)))).toEqual({ model: 'opus' });
    expect(box.json('decisions')).toHaveLength(1);
  });

  test.each([
    ['{\n  "model": "opus",\n}', 'line 3, column 1'],
    ['{"hooks": []}', '"hooks"'],
  ])('settings %j are refused with the place, and nothing is written', (text, place) => {
    const box = new Sandbox();
    box.write(settingsOf(box), text);
    const { status, stderr } = box.attempt(['install']);
    expect(status).toBe(1);
    for (const part of [settingsOf(box), place]) expect(stderr).toContain(part);
    expect(treeOf(box.home)).toEqual({ '.claude/settings.json': text });
  });

  test.runIf(hasShell)('a linked file stays a link, and keeps its mode', () => {
    const box = new Sandbox();
    const real = box.write('../dotfiles/settings.json', '{}\n');
    chmodSync(real, 0o640);
    mkdirSync(box.config);
    symlinkSync(real, settingsOf(box));
    box.sc('install');
    expect(box.read(real)).toContain('SessionStart');
    box.sc('uninstall');
    expect(lstatSync(settingsOf(box)).isSymbolicLink()).toBe(true);
    expect([box.read(real), statSync(real).mode & 0o777]).toEqual(['{}\n', 0o640]);
  });

  test('the model may not erase, install or start another agent unasked', () => {
    const { allow } = resolveSetup('claude').permissions;
    expect(allow).toContain('Bash(session-continuity save *)');
    expect(allow.join()).not.toMatch(
      /continuity (\*|clear|forget|install|uninstall|narrate|curate|push|pull|import|rollover)/,
    );
  });
});

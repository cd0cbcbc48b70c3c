import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { statusLineText } from '../../src/text/status-line.ts';
import { begin } from '../support/agent.ts';
import { Sandbox, succeeded } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';

const settingsOf = (box) => join(box.config, 'settings.json');
const lineOf = (box) => JSON.parse(box.read(settingsOf(box))).statusLine;

function installed(command) {
  const box = new Sandbox();
  if (command) box.write(settingsOf(box), JSON.stringify({ statusLine: { type: 'command', command } }));
  box.sc('install', '--statusline');
  return box;
}

function shown({ box, id, cwd }, env = {}) {
  const input = JSON.stringify({
    session_id: id,
    cwd,
    model: { id: 'opus' },
    context_window: { used_percentage: 41.6 },
  });
  return succeeded(box.run('/bin/sh', ['-c', lineOf(box).command], { input, env }));
}

test('the next step takes the room that is left, and no text drives the terminal', () => {
  const parts = {
    work: 'refunds',
    next: `Add \x1b[31mthe\nJPY case${' and more'.repeat(20)}`,
    failing: 'make',
    used: 7,
  };
  expect(statusLineText(parts, 70)).toBe('refunds · next: Add the JPY case and more and… · ✗ make · context 7%');
});

describe.runIf(hasShell)('the status line', () => {
  test("shows the work, its next step, a failing check and the context, after the person's own line", () => {
    const box = installed(`grep -o '"id":"[a-z]*"' # it's mine`);
    const agent = begin(box);
    expect(shown(agent)).toBe('"id":"opus"\ncontext 42%\n');
    // From now on the hooks and saves keep it current, so it needs no run of the command.
    box.remove(join(box.config, 'session-continuity/app/dist/sc.cjs'));
    agent.prompt('Round refunds.').edit('a.ts').fails('npm test', 'FAIL a').reply('Not yet.').stop();
    agent.sc('save', '--next', 'Add the JPY case');
    const [{ name }] = box.json('work');
    expect(shown(agent)).toBe(`"id":"opus"\n${name} · next: Add the JPY case · ✗ npm test · context 42%\n`);
    agent.prompt('Fix it.').passes('npm test').reply('Fixed.').stop();
    expect(shown(agent)).toBe(`"id":"opus"\n${name} · next: Add the JPY case · context 42%\n`);
    box.sc('forget', 'JPY');
    box.sc('install');
    expect(shown(agent)).toBe(`"id":"opus"\n${name} · context 42%\n`);
  });

  test('each of the two lines is shown when the other fails or is off', () => {
    expect(shown(begin(installed('echo half; exit 3')))).toBe('context 42%\n');
    const agent = begin(installed('echo mine'));
    expect(shown(agent, { SESSION_CONTINUITY: 'off' })).toBe('mine\n');
    agent.box.remove(join(agent.box.config, 'session-continuity/app'));
    expect(shown(agent)).toBe('mine\n');
  });

  test.each([
    ['none', '{\n  "model": "opus"\n}\n'],
    ['null', '{ "statusLine": null }'],
    ['escapes', '{"statusLine":{"type":"command","command":"echo \'\\u00e9\' \\/ \\"$x\\"","padding":0}}'],
    ['CRLF', '{\r\n\t"statusLine": {\r\n\t\t"command": "~/line.sh",\r\n\t\t"type": "command"\r\n\t}\r\n}\r\n'],
    ['its own timer', '{"statusLine": {"type": "command", "command": "date", "refreshInterval": 5}}'],
  ])('is added once, outlasts an upgrade, and gives back the bytes of a setting with %s', (_, text) => {
    const box = new Sandbox();
    box.write(settingsOf(box), text);
    box.sc('install');
    expect(box.read(settingsOf(box))).not.toContain('status-line');
    expect(box.sc('install', '--statusline')).toContain('added the status line');
    expect(box.json('install', '--statusline').changes).toEqual([]);
    box.sc('install');
    expect(lineOf(box)).toMatchObject({ command: expect.stringContaining('status-line'), refreshInterval: 5 });
    box.sc('uninstall');
    expect(box.read(settingsOf(box))).toBe(text);
  });

  test('uninstall keeps what the person has changed since', () => {
    const box = installed('echo mine');
    box.write(settingsOf(box), box.read(settingsOf(box)).replace('"type":"command",', '$&"padding":2,'));
    box.sc('uninstall');
    expect(lineOf(box)).toEqual({ type: 'command', padding: 2, command: 'echo mine' });
  });

  test.each([
    [['--project'], "hide each teammate's own"],
    [['--host', 'codex'], 'for Claude Code alone'],
  ])('is refused with %s', (flags, cause) => {
    const box = new Sandbox();
    expect(box.attempt(['install', '--statusline', ...flags])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
    expect(box.has(box.config)).toBe(false);
  });
});

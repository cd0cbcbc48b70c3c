import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';

const THEIRS = { allow: ['Bash(session-continuity log *)'], ask: ['Bash(session-continuity *--root*)'] };

test.each([
  ['an upgrade', 2],
  ['no upgrade', 0],
])("the person's rules that 0.1 never added outlast its install, with %s", (_, installs) => {
  const box = new Sandbox();
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'sh session-continuity/app/hook.sh stop.cjs' }] }] };
  const permissions = { ...THEIRS, allow: [...THEIRS.allow, 'Bash(session-continuity save *)'] };
  const file = box.write(join(box.config, 'settings.json'), JSON.stringify({ permissions, hooks }));
  const registrations = [{ client: 'claude', file, original: { empty: {}, rules: [] } }];
  box.write(
    join(box.config, 'session-continuity/installed.json'),
    JSON.stringify({ version: 1, registrations, folders: [] }),
  );
  for (let run = 0; run < installs; run++) box.sc('install');
  box.sc('uninstall');
  expect(JSON.parse(box.read(file))).toEqual({ permissions: THEIRS });
});

test('our rules still go after the hooks were deleted by hand', () => {
  const box = new Sandbox();
  const file = join(box.config, 'settings.json');
  box.sc('install');
  box.write(file, JSON.stringify({ ...JSON.parse(box.read(file)), hooks: undefined }));
  box.sc('uninstall');
  expect(box.read(file)).toBe('{}');
});

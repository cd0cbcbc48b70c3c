import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';

test('our rules still go after the hooks were deleted by hand', () => {
  const box = new Sandbox();
  const file = join(box.config, 'settings.json');
  box.sc('install');
  box.write(file, JSON.stringify({ ...JSON.parse(box.read(file)), hooks: undefined }));
  box.sc('uninstall');
  expect(box.read(file)).toBe('{}');
});

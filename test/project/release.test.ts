import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, Sandbox, succeeded } from '../support/sandbox.ts';

const SOURCE = ['scripts/release.ts', 'package.json', '.gitattributes', '.claude-plugin', 'bin'];

test('a release can be pushed from any clone, and its scripts keep their line ends', () => {
  const box = new Sandbox();
  for (const name of SOURCE) cpSync(join(ROOT, name), box.path(name), { recursive: true });
  box.commit('Add the source');
  symlinkSync(join(ROOT, 'node_modules'), box.path('../node_modules'), 'junction');
  const release = (cwd, build) => {
    box.write(`${cwd}/dist/sc.cjs`, build);
    succeeded(box.run(process.execPath, ['--import', 'tsx', 'scripts/release.ts'], { cwd }));
  };
  const push = () => box.git('-C', '../second', 'push', '-q', 'origin', 'release');
  release('.', 'one');
  box.git('clone', '-q', '.', '../second');
  release('../second', 'two');
  push();

  // The second clone's own branch is now behind.
  release('.', 'three');
  box.git('-C', '../second', 'fetch', '-q');
  release('../second', 'four');
  push();
  expect(box.git('rev-list', '--count', 'release').trim()).toBe('4');

  box.git('clone', '-q', '-c', 'core.autocrlf=true', '-b', 'release', '.', '../plugin');
  expect(box.read('../plugin/bin/session-continuity')).not.toContain('\r');
});

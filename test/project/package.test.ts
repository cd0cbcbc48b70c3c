import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { fire } from '../support/installed.ts';
import { ROOT, Sandbox, succeeded, treeOf } from '../support/sandbox.ts';
import { isWindows } from '../support/system.ts';
import { doWork, expectWork } from '../support/work.ts';

test('the packed tarball, installed in a scratch prefix, takes under 2.5 MB and runs the main job', () => {
  const box = new Sandbox();
  // Packing in place would rebuild the bundles under the other tests.
  const manifest = JSON.parse(box.read(join(ROOT, 'package.json')));
  box.write('../source/package.json', JSON.stringify({ ...manifest, scripts: {} }));
  for (const file of fastGlob.sync(
    [...manifest.files, 'README.md', 'LICENSE'].flatMap((name) => [name, `${name}/**`]),
    { cwd: ROOT, dot: true, suppressErrors: true },
  ))
    cpSync(join(ROOT, file), box.path(`../source/${file}`));
  const tarball = box.npm(['pack', '--silent'], { cwd: '../source' }).trim();
  box.npm(['install', '--global', '--prefix', '../prefix', `../source/${tarball}`]);

  // On Windows npm has no lib or bin folder, and writes three scripts for each command.
  const [lib, bin] = isWindows
    ? ['../prefix/node_modules', '../prefix']
    : ['../prefix/lib/node_modules', '../prefix/bin'];
  expect(Buffer.byteLength(Object.values(treeOf(box.path(lib))).join(''))).toBeLessThan(2.5e6);
  const commands = readdirSync(box.path(bin)).filter((name) => !/^node_modules$|\.(?:cmd|ps1)$/.test(name));
  expect(commands.sort()).toEqual(['codex-continuity', 'sc', 'session-continuity']);
  for (const verb of ['install', 'doctor'])
    succeeded(
      isWindows ? box.run('cmd', ['/c', box.path(`${bin}/sc.cmd`), verb]) : box.run(box.path(`${bin}/sc`), [verb]),
    );
  box.remove('../prefix');

  fire(doWork(new Agent(box)), 'SessionEnd');
  expectWork(fire(new Agent(box), 'SessionStart', undefined, 'startup').briefing);
  const installed = join(box.config, 'session-continuity/app/dist/sc.cjs');
  succeeded(box.run(process.execPath, [installed, 'view', '--out', '../page.html']));
  expect(box.read('../page.html')).toContain('What the next agent will read');
});

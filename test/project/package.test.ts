import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, answerOf } from '../support/agent.ts';
import { ROOT, Sandbox, treeOf } from '../support/sandbox.ts';
import { doWork, expectWork } from '../support/work.ts';

test('the packed tarball, installed in a scratch prefix, takes under 2 MB and runs the main job', () => {
  const box = new Sandbox();
  // Packing in place would rebuild the bundles under the other tests.
  const manifest = JSON.parse(box.read(join(ROOT, 'package.json')));
  box.write('../source/package.json', JSON.stringify({ ...manifest, scripts: {} }));
  const shipped = [...manifest.files, 'README.md', 'LICENSE'].join(' ');
  box.sh(`tar -cf - ${shipped} | tar -xf - -C "$TMPDIR/source"`, { cwd: ROOT });
  box.sh('npm install --offline --global --prefix ../prefix "./$(npm pack --silent)"', { cwd: '../source' });

  const installed = Object.values(treeOf(box.path('../prefix/lib')));
  expect(Buffer.byteLength(installed.join(''))).toBeLessThan(2e6);
  expect(box.sh('ls ../prefix/bin')).toBe('codex-continuity\nsc\nsession-continuity\n');
  box.sh('../prefix/bin/sc install && ../prefix/bin/sc doctor && rm -r ../prefix');

  const { hooks } = JSON.parse(box.read(join(box.config, 'settings.json')));
  const fire = (agent, event) => box.run('sh', ['-c', hooks[event][0].hooks[0].command], agent.hookCall());
  fire(doWork(new Agent(box)), 'SessionEnd');
  expectWork(answerOf(fire(new Agent(box), 'SessionStart')).briefing);
});

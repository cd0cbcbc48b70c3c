import { chmodSync, cpSync, linkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { fire } from '../support/installed.ts';
import { ROOT, Sandbox, succeeded, treeOf } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';
import { namesUnder } from '../support/tree.ts';
import { doWork, expectWork } from '../support/work.ts';

function copyOfPackage(box) {
  for (const name of ['dist', 'skills', 'package.json'])
    cpSync(join(ROOT, name), box.path(`../clone/${name}`), { recursive: true });
  return box.path('../clone');
}

test.runIf(hasShell)(
  "hooks and the command work from the home of Zoë O'Neil $x, with no Node on PATH and the clone gone",
  () => {
    const box = new Sandbox({ homeName: "Zoë O'Neil $x" });
    const clone = copyOfPackage(box);
    succeeded(box.run(process.execPath, [join(clone, 'dist/sc.cjs'), 'install']));
    rmSync(clone, { recursive: true });
    box.env.PATH = '/nowhere';
    const agent = doWork(new Agent(box));
    agent.env.CLAUDE_ENV_FILE = box.path('../env.sh');
    fire(agent, 'Stop');
    expectWork(box.sessionFile);
    expectWork(fire(agent, 'SessionStart').briefing);
    expectWork(box.sh('"$HOME/.local/bin/sc" brief'));
    expectWork(box.sh('. ../env.sh && session-continuity brief'));
  },
);

test.runIf(hasShell)('when the Node that installed them is gone, hooks use another, or say that there is none', () => {
  const box = new Sandbox();
  const node = box.path('../old-node');
  try {
    linkSync(process.execPath, node);
  } catch {
    cpSync(process.execPath, node);
  }
  // Some builds of Node find their libraries by their own place.
  const env = { LD_LIBRARY_PATH: join(process.execPath, '../../lib') };
  succeeded(box.run(node, [join(ROOT, 'dist/sc.cjs'), 'install'], { env }));
  rmSync(node);
  const agent = doWork(new Agent(box));
  expectWork(fire(agent, 'SessionStart').briefing);
  box.env.PATH = '/nowhere';
  expect(fire(agent, 'SessionStart').notice).toContain('Node.js was not found');
});

test.runIf(hasShell)("--project writes no machine's path, and stands by for the user's hooks", () => {
  const box = new Sandbox();
  box.sc('install', '--project');
  expect(Object.values(treeOf(box.path('.claude'))).join()).not.toMatch(new RegExp(`${box.dir}|${process.execPath}`));
  const agent = doWork(new Agent(box));
  expectWork(fire(agent, 'SessionStart', '.claude/settings.json').briefing);
  box.sc('install');
  expect(fire(agent, 'SessionStart', '.claude/settings.json').briefing).toBe('');
  box.sc('uninstall', '--project');
  expect(box.git('status', '--porcelain')).toBe('?? src/\n');
});

test.runIf(hasShell)('another program called sc keeps its name', () => {
  const box = new Sandbox();
  chmodSync(box.write('../bin/sc', '#!/bin/sh\n'), 0o755);
  box.env.PATH += `:${box.path('../bin')}`;
  expect(box.sc('install')).toContain('`sc` was not linked');
  expect(namesUnder(join(box.home, '.local/bin'))).toEqual(['codex-continuity', 'session-continuity']);
});

test('installing over an older copy upgrades it, and the hook commands stay the same', () => {
  const box = new Sandbox();
  const old = copyOfPackage(box);
  box.write(join(old, 'package.json'), '{"version":"0.0.1"}');
  box.write(join(old, 'dist/stop.cjs'), '');
  succeeded(box.run(process.execPath, [join(old, 'dist/sc.cjs'), 'install']));
  const settings = box.read(join(box.config, 'settings.json'));
  expect(box.attempt(['doctor']).stdout).toContain('the installed version, 0.0.1, is older');

  box.sc('install');
  expect(box.read(join(box.config, 'settings.json'))).toBe(settings);
  fire(doWork(new Agent(box)), 'Stop');
  expectWork(box.sessionFile);
});

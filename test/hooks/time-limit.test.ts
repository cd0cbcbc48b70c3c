import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { answerOf, begin, nextBriefing } from '../support/agent.ts';
import { bundle, Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork } from '../support/work.ts';

// Far past any hook's limit. It only keeps a hook that never stops from hanging the run.
const KILL_AFTER = 30_000;

/** A script for `--require` under which opening `path` never returns. */
const spinOn = (path: string): string => `
  const fs = require('node:fs');
  const { openSync } = fs;
  fs.openSync = (file, ...rest) => {
    while (file === ${JSON.stringify(path)});
    return openSync(file, ...rest);
  };
`;

test('a hook whose work never returns exits 0, says that it failed, and loses nothing', () => {
  const box = new Sandbox();
  const agent = doWork(begin(box));
  const { input, cwd, env } = agent.hookCall();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--require', box.write('../spin.cjs', spinOn(agent.path)), bundle('stop')],
    { input, cwd, env: { ...box.env, ...env }, encoding: 'utf8', timeout: KILL_AFTER, killSignal: 'SIGKILL' },
  );
  expect(status).toBe(0);
  expect(answerOf({ status, stdout, stderr }).notice).toMatch(/fail/i);

  agent.stop().exit();
  expectWork(nextBriefing(box));
});

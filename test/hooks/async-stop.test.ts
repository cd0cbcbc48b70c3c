import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, answerOf, begin, nextBriefing } from '../support/agent.ts';
import { commandOf, fire } from '../support/installed.ts';
import { bundle, ROOT, Sandbox } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';
import { doWork, expectWork } from '../support/work.ts';

function installed() {
  const box = new Sandbox();
  box.sc('install');
  return { box, agent: doWork(begin(box)) };
}

/** A Stop that fails, since a folder stands where its journal should be. */
function failToSave(agent) {
  agent.box.write(`.claude/memory/sessions/${agent.id}/journal.jsonl/x`, '');
  expect(fire(agent, 'Stop')).toEqual({ briefing: '', notice: '' });
  agent.box.remove('.claude/memory/sessions');
}

test('neither the installer nor the plugin lets the host wait for Stop', () => {
  const { box } = installed();
  for (const file of [join(box.config, 'settings.json'), join(ROOT, 'hooks/hooks.json')])
    expect(JSON.parse(box.read(file)).hooks.Stop[0].hooks[0].async).toBe(true);
});

test.runIf(hasShell)('with nothing to tell, the prompt hook starts no Node', () => {
  const { box, agent } = installed();
  fire(agent, 'Stop');
  agent.env.NODE_OPTIONS = '--require ./gone.cjs';
  const ran = box.run('/bin/sh', ['-c', commandOf(box, 'UserPromptSubmit')], agent.hookCall());
  expect(ran).toEqual({ status: 0, stdout: '', stderr: '' });
});

test.runIf(hasShell)("Stop's failure reaches the person at the next prompt, once, and not the model", () => {
  const { agent } = installed();
  failToSave(agent);
  expect(fire(agent, 'UserPromptSubmit')).toEqual({ briefing: '', notice: expect.stringContaining('Stop failed') });
  expect(fire(agent, 'UserPromptSubmit').notice).toBe('');
});

test("with no next prompt, Stop's failure reaches the next start in that project", () => {
  const { box, agent } = installed();
  failToSave(agent);
  expect(new Agent(new Sandbox({ beside: box })).start().notice).toBe('');
  expect(new Agent(box).start().notice).toContain('Stop failed');
  expect(new Agent(box).start().notice).not.toContain('Stop failed');
});

test.runIf(hasShell)("the guard's notice reaches its own session's next prompt", () => {
  const { box, agent } = installed();
  box.settings({ guardNotice: true });
  agent.tokens = 150_000;
  expect(fire(agent.prompt('Go on.').reply('Done.'), 'Stop').notice).toBe('');
  expect(fire(new Agent(box), 'UserPromptSubmit').notice).toBe('');
  expect(fire(agent, 'UserPromptSubmit').notice).toContain('90% full');
});

test('SessionEnd saves the turn whose Stop was lost', () => {
  const agent = doWork(begin(new Sandbox())).exit('other');
  expectWork(agent.box.sessionFile);
  expect(agent.box.sessionFile).toContain('The sign is dropped before rounding.');
});

test('a late Stop neither ends the next turn nor gives it its reply', async () => {
  const agent = doWork(begin(new Sandbox()));
  agent.prompt('Now migrate the ledger.').call('Bash', { command: 'npm run db:migrate' });
  agent.hook('stop', { last_assistant_message: 'The sign is dropped before rounding.' });
  await agent.crash();
  expect(nextBriefing(agent.box)).toMatch(/no result recorded: "npm run db:migrate"/);
  expect(agent.box.sc('log', agent.id, '--turns', '2')).not.toContain('The sign is dropped');
});

test("a Stop that comes before its turn's prompt is logged does not give its reply to the turn before", () => {
  const agent = doWork(begin(new Sandbox())).stop();
  agent.hook('stop', { last_assistant_message: 'The ledger is migrated.' });
  agent.prompt('Now migrate the ledger.').reply('The ledger is migrated.').exit();
  const turns = ['1', '2'].map((turn) => agent.box.sc('log', agent.id, '--turns', turn));
  expect(turns.map((text) => text.includes('is migrated'))).toEqual([false, true]);
  expect(nextBriefing(agent.box).split('is migrated')).toHaveLength(2);
});

test('a Stop that outlives its client leaves the session closed', async () => {
  const agent = doWork(begin(new Sandbox())).exit();
  await agent.crash();
  agent.stop();
  expect(agent.box.json('history')).toMatchObject([{ state: 'closed' }]);
});

test("a slow Stop does not leave its older SESSION.md over a later one's", () => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop();
  agent.prompt('Cover partial refunds.').reply('They are covered.');
  const before = box.read(agent.path);
  const after = box.write('../after.jsonl', box.read(agent.prompt('Add yen.').reply('Yen is added.').path));
  box.write(agent.path, before);
  // The next turn and its Stop happen just as this one is about to replace SESSION.md.
  const pause = box.write(
    '../pause.cjs',
    `const fs = require('fs'), rename = fs.renameSync;
    fs.renameSync = (from, to) => {
      if (to.endsWith('SESSION.md')) {
        fs.renameSync = rename;
        fs.copyFileSync(${JSON.stringify(after)}, ${JSON.stringify(agent.path)});
        require('child_process').execFileSync(process.execPath, [process.argv[1]], { input: ${JSON.stringify(agent.hookCall().input)} });
      }
      rename(from, to);
    };`,
  );
  answerOf(box.run(process.execPath, ['--require', pause, bundle('stop')], agent.hookCall()));
  expect(box.sessionFile).toContain('Yen is added.');
});

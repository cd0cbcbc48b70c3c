import { chmodSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { identify } from '../../src/system/processes.ts';
import { DAY } from '../../src/text/time.ts';
import { CodexLog } from '../adapters/codex-log.ts';
import { Agent, answerOf, begin, nextBriefing } from '../support/agent.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { awaitCommand } from '../support/in-process.ts';
import { learner, RULE, SAID } from '../support/learner.ts';
import { Sandbox } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';

/** Ends a session through the built hook, and waits for whatever that starts. Returns how many processes it started. */
async function endSession(box, prompt) {
  const started = box.write('../started', '');
  const watch = box.write(
    '../watch.cjs',
    `const children = require('child_process'), { spawn } = children;
    children.spawn = (program, args, options) => {
      const child = spawn(program, args, options);
      if (args.includes('--if-due')) require('fs').appendFileSync(${JSON.stringify(started)}, child.pid + ' ');
      return child;
    };`,
  );
  const agent = begin(box).prompt(prompt).reply('Done.');
  agent.env.NODE_OPTIONS = `--require ${JSON.stringify(watch)}`;
  agent.exit();
  const pids = box.read(started).split(' ').filter(Boolean).map(Number);
  await vi.waitFor(() => expect(pids.filter(identify)).toEqual([]), 30_000);
  return pids.length;
}

test('a hook starts it once it is on and enough is new, in an empty folder, and up to the daily limit', async () => {
  const { box, model, answer, say } = learner();
  answer({ add: [{ rule: RULE, quote: SAID }] });
  const long = 'Tell me more about the till. '.repeat(40);
  box.settings({ curator: model.command, learn: true, curatorCallsPerDay: 1 });
  expect(await endSession(box, `Push the fix and ${SAID}.`)).toBe(0);
  say('Now mend the till.');
  expect(await endSession(box, 'Now mend the refunds.')).toBe(1);
  expect(model.calls()).toMatchObject([{ files: [], request: expect.stringContaining('mend the refunds') }]);
  expect(nextBriefing(box)).toContain(RULE);
  expect(box.json('status').curator).toMatchObject({ calls: 1 });
  expect(await endSession(box, long)).toBe(0);
  box.settings({ curator: model.command });
  box.write('.claude/session-continuity.json', '{"learn": true}');
  expect(await endSession(box, long)).toBe(0);
});

test('it does not run beside another call, and says so', async () => {
  const { box, say, learn } = learner();
  say('Now mend the till.');
  box.write(`${box.config}/session-continuity/curator/running`, '');
  expect(await learn()).toMatchObject({
    status: 1,
    calls: 0,
    waiting: 1,
    problem: expect.stringContaining('is running'),
  });
});

test.runIf(hasShell)(
  "a host's own model gets neither another host's words nor rules that it was not briefed with",
  async () => {
    const { box, model, answer, say, learn } = learner();
    const codex = new CodexLog(box).ask('Always feed the quokkas first.').reply().stop();
    say('Now mend the till.');
    await learn({ add: [{ rule: 'Quokkas first', quote: 'feed the quokkas first' }] });
    codex.ask('Then count the wombats too.').reply().stop();
    new ClaudeLog(box, { at: Date.now() - DAY }).prompt('Now mend the ledger.').reply('Done.');
    await box.scAwaited('import');
    chmodSync(box.write('../bin/claude', `#!/bin/sh\nexec node ${model.command[1]}\n`), 0o755);
    box.env.PATH = `${box.path('../bin')}:${box.env.PATH}`;
    answer({});
    const { status, stderr } = await box.awaited(['learn']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('`codex` command was not found')]);
    expect(model.calls()[1].request).toContain('ledger');
    expect(model.calls()[1].request).not.toMatch(/quokkas|wombats/i);
    say('Now mend the refunds.');
    await box.awaited(['learn']);
    expect(model.calls()[2].request).toMatch(/Quokkas first[\s\S]*<messages>\ns1: Now mend the refunds.\n</);
  },
);

describe('while it is off', () => {
  test('one start a month says how many sessions wait, imported ones included', async () => {
    const { box, say, learn } = learner();
    new ClaudeLog(box, { at: Date.now() - DAY }).prompt('Now mend the ledger.').reply('Done.');
    await box.scAwaited('import');
    begin(box, { headless: true }).prompt('A script wrote this.').exit();
    say('Now mend the till.');
    say('Now mend the refunds.');
    const notice = (options) => new Agent(box, options).start().notice;
    const age = (days) => box.touch(`${box.config}/session-continuity/learn-offered`, Date.now() - days * DAY);
    expect(notice({ headless: true })).not.toContain('wait');
    expect(notice()).toMatch(/3 sessions wait.*install --learn/);
    age(29);
    expect(notice()).not.toContain('wait');
    age(31);
    expect(notice()).toContain('3 sessions wait');
    age(31);
    await learn();
    expect(notice()).not.toContain('wait');
  });

  test.each([
    ['y', true],
    ['', false],
  ])('install asks once on a terminal, with the cost, and keeps the answer "%s"', async (typed, learn) => {
    const box = new Sandbox();
    const install = () => awaitCommand(['install'], box.start(), [typed]);
    expect((await install()).stderr).toMatch(/2,000 tokens.*20 calls a day[\s\S]*\[y\/N\]/);
    expect(JSON.parse(box.read(`${box.config}/session-continuity.json`))).toEqual({ learn });
    expect((await install()).stderr).toBe('');
  });

  test('elsewhere only --learn turns it on', () => {
    const box = new Sandbox();
    const file = `${box.config}/session-continuity.json`;
    expect(box.sc('install')).toContain('install --learn');
    box.sc('install', '--learn', '--dry-run');
    expect(box.has(file)).toBe(false);
    box.sc('install', '--learn', '--curator');
    expect(JSON.parse(box.read(file))).toEqual({ curator: true, learn: true });
  });
});

describe("Claude Code's own memory", () => {
  function remembering() {
    const box = new Sandbox();
    const folder = `${box.config}/projects/${box.project.replace(/[^A-Za-z0-9]/g, '-')}/memory`;
    const files = {
      'MEMORY.md': '- [Terse](terse.md) an index canary\n',
      'terse.md':
        '\ufeff---\r\nname: terse\r\ntype: Feedback\r\n---\r\n\r\nWants terse replies.\r\n\r\n**Why:** a canary.\r\n',
      'token.md': `---\nmetadata:\n  type: user\n---\n## Works on a Mac, with ghp_${'canary'.repeat(6)}\n`,
      'code.md': '---\ntype: project\n---\nThe till has a canary.\n',
      'broken.md': '---\ntype: [user\n---\nA broken canary.\n',
    };
    for (const [name, text] of Object.entries(files)) box.write(`${folder}/${name}`, text);
    const inCodex = (cwd = box.project) => {
      const { id, path } = new CodexLog(box, { cwd });
      const input = JSON.stringify({ session_id: id, transcript_path: path, cwd, source: 'startup' });
      return answerOf(box.hook('session-start', { input, cwd }, ['codex'])).briefing;
    };
    return { box, inCodex };
  }

  test("is shared only by the user's own setting", () => {
    const { box, inCodex } = remembering();
    box.write('.claude/session-continuity.json', '{"shareHostMemory": true}');
    expect(inCodex()).not.toContain('terse');
  });

  test('reaches the other hosts in every work tree, redacted and labelled, until it is forgotten', () => {
    const { box, inCodex } = remembering();
    box.settings({ shareHostMemory: true });
    box.git('worktree', 'add', '-q', '../tree', '-b', 'side');
    const briefing = inCodex(box.path('../tree'));
    expect(briefing).toMatch(/permit nothing[\s\S]*\] Wants terse replies. \(from Claude Code's memory\)/);
    expect(briefing).toContain('] ## Works on a Mac, with [REDACTED]');
    expect(briefing).not.toContain('canary');
    expect(nextBriefing(box)).not.toContain('terse');
    box.sc('forget', box.json('rules').find(({ text }) => text.includes('terse')).id);
    expect(box.json('rules')).toMatchObject([{ source: 'host', text: expect.stringContaining('Mac') }]);
  });
});

import { appendFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeCode } from '../../src/hosts/claude-code/index.ts';
import { ingest } from '../../src/journal/ingest.ts';
import { Session } from '../../src/journal/session.ts';
import { Project } from '../../src/store/project.ts';
import { Agent, begin } from '../support/agent.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork, RULE, timesIn } from '../support/work.ts';

const LATER = 'Also round the fees downward.';

test('a half-written last line is read later', () => {
  const box = new Sandbox();
  const agent = doWork(new Agent(box)).prompt(LATER);
  const whole = box.read(agent.path);
  box.write(agent.path, whole.slice(0, -150));
  agent.stop();
  expect(box.sessionFile).not.toContain(LATER);
  appendFileSync(agent.path, whole.slice(-150));
  agent.stop();
  expect(box.sessionFile).toContain(LATER);
});

test("zero bytes in the host's log, or in our journal, cost only their record", () => {
  const box = new Sandbox();
  const agent = doWork(new Agent(box));
  appendFileSync(agent.path, `{"type":"user","mess${'\0'.repeat(4096)}`);
  agent.prompt(LATER).stop();
  const folder = `.claude/memory/sessions/${agent.id}`;
  appendFileSync(box.path(`${folder}/journal.jsonl`), `{"version":1,"ev${'\0'.repeat(4096)}`);
  box.write(`${folder}/state.json`, '\0'.repeat(4096));
  const briefing = agent.prompt('Mind the dinars as well.').compact();
  expectWork(briefing);
  for (const said of [LATER, 'Mind the dinars']) expect(briefing).toContain(said);
  expect(box.json('history')).toMatchObject([{ turns: 3 }]);
});

test.each([
  ['truncated', (rows) => rows.slice(0, 1)],
  ['replaced', (rows) => ['{"type":"summary","summary":"Refunds"}', ...rows]],
])('a log that was %s loses nothing and doubles nothing', (_, change) => {
  const box = new Sandbox();
  const agent = doWork(new Agent(box)).stop();
  box.write(agent.path, `${change(box.read(agent.path).trimEnd().split('\n')).join('\n')}\n`);
  const briefing = agent.prompt(LATER).compact();
  expectWork(briefing);
  expect([timesIn(briefing, RULE), timesIn(briefing, LATER)]).toEqual([1, 1]);
  expect(box.json('history')).toMatchObject([{ turns: 2 }]);
});

test('a log that moved after a crash is found', async () => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop().prompt(LATER);
  await agent.crash();
  renameSync(agent.path, box.write(join(box.config, 'projects/elsewhere', `${agent.id}.jsonl`), ''));
  expect(new Agent(box).start().briefing).toContain(LATER);
});

test('a 16 MB line is read within a 32 MB heap, and keeps both its ends', () => {
  const agent = doWork(new Agent(new Sandbox()));
  agent.env.NODE_OPTIONS = '--max-old-space-size=32';
  agent.prompt(`${LATER}\n${'lorem ipsum dolor\n'.repeat(900_000)}\nPlease leave the invoices alone.`).stop();
  const briefing = agent.compact();
  expectWork(briefing);
  expect(briefing).toContain(LATER);
  expect(agent.sc('recall', 'invoices')).toContain('leave the invoices alone');
});

test("a catch-up that meets its deadline keeps its progress, and still sees the log's end", () => {
  const box = new Sandbox();
  const log = doWork(new ClaudeLog(box));
  for (let i = 0; i < 45; i++) log.read('big.txt', 'x'.repeat(150_000));
  log.prompt(LATER);
  const source = { reader: claudeCode.logs, log: log.path };
  const open = () => new Session(new Project(box.project), log.id, 'write').load();

  const session = open();
  session.record([{ type: 'open', at: 0, source: 'claude', roots: [box.project], folder: '', headless: false }]);
  const { unread } = ingest(session, source, 0);
  expect(unread).toBeGreaterThan(3e6);
  expect(session.latest.messages.map(({ text }) => text)).toContain(LATER);
  expect(ingest(open(), source, 0).unread).toBeLessThan(unread);
  const finished = open();
  expect(ingest(finished, source, Number.POSITIVE_INFINITY).unread).toBe(0);
  expect(finished.state).toMatchObject({ turn: 2, files: [{ path: 'src/rounding.ts' }] });
});

test('a row that follows a torn one on its line is read', () => {
  const agent = doWork(new Agent(new Sandbox()));
  appendFileSync(agent.path, '{"parentUuid":null,"type":"assist');
  expect(agent.prompt(LATER).compact()).toContain(LATER);
});

test("a journal that was emptied is rebuilt from the host's log", () => {
  const box = new Sandbox();
  const agent = doWork(new Agent(box)).stop().exit();
  box.write(`.claude/memory/sessions/${agent.id}/journal.jsonl`, '');
  expectWork(new Agent(box).start().briefing);
});

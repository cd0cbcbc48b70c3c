import { cpSync, rmSync } from 'node:fs';
import { withdrawalHash } from '../src/facts/withdrawals.ts';
import { encode } from '../src/store/format.ts';
import { DAY } from '../src/text/time.ts';
import { ClaudeLog } from '../test/support/claude-log.ts';
import type { Sandbox } from '../test/support/sandbox.ts';
import { generateTurns } from './dialogue.ts';
import { InstalledAgent, installedBox, pluginBox, savedSession } from './installed.ts';

const RUNS = 31;

/** Prepares a run, and returns the part that is timed. */
type Trial = () => () => unknown;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** The two are run in turn, so that both meet the same load. */
function compare(name: string, trial: Trial, baseline: Trial, goal?: number, runs = RUNS): [string, object] {
  const time = (prepare: Trial): number => {
    const run = prepare();
    const start = performance.now();
    run();
    return performance.now() - start;
  };
  const pairs = Array.from({ length: runs }, () => ({ ours: time(trial), theirs: time(baseline) }));
  const [ms, against] = [median(pairs.map(({ ours }) => ours)), median(pairs.map(({ theirs }) => theirs))];
  return [name, { ratio: Number((ms / against).toFixed(2)), goal, ms: Math.round(ms), against: Math.round(against) }];
}

const stop =
  (agent: InstalledAgent): Trial =>
  () => {
    agent.work(1);
    return () =>
      agent.fire('Stop', { last_assistant_message: agent.lastReply, context_window: { context_window_size: 1e6 } });
  };

/** Claude Code waits for every hook of a turn that is not asynchronous. */
const awaited =
  (agent: InstalledAgent): Trial =>
  () => {
    agent.work(1);
    return () => {
      for (const event of ['UserPromptSubmit', 'Stop']) if (agent.isAwaited(event)) agent.fire(event);
    };
  };

const start =
  (agent: InstalledAgent, source: string): Trial =>
  () =>
  () => {
    const { briefing } = agent.fire('SessionStart', { source });
    if (briefing.length < 5000) throw new Error(`The briefing is not full:\n${briefing}`);
  };

/** A new session's start, after one of 60 turns has closed in `box`. */
function startAfterExit(box?: Sandbox): Trial {
  const earlier = savedSession(60, box);
  earlier.fire('SessionEnd');
  return start(new InstalledAgent(earlier.box), 'startup');
}

const firstRead =
  (agent: InstalledAgent): Trial =>
  () => {
    rmSync(agent.box.path('.claude/memory'), { recursive: true, force: true });
    return () => agent.fire('Stop');
  };

function withSpecs(count: number): Sandbox {
  const box = installedBox();
  const steps = Array.from({ length: 12 }, (_, i) => `- [${i < 5 ? 'x' : ' '}] Do step ${i} of the feature`).join('\n');
  const body = `## Status: IN_PROGRESS\n\n## Requirements\n\n${'- It has to keep working.\n'.repeat(200)}\n## Implementation Plan\n\n${steps}\n`;
  for (let i = 0; i < count; i++)
    box.write(`.claude/specs/feature-${i}.md`, `---\nowner: team ${i}\n---\n# Feature: Number ${i}\n\n${body}`);
  box.commit('Add specs');
  return box;
}

/** Twenty real sessions fill the index of recent ones. Copies stand for the rest, which no hook opens. */
function withSessions(count: number): Sandbox {
  const box = installedBox();
  const real = Array.from({ length: Math.min(count, 20) }, () => savedSession(2, box));
  for (const agent of real) agent.fire('SessionEnd');
  const folder = (id = ''): string => box.path(`.claude/memory/sessions/${id}`);
  for (let i = real.length; i < count; i++)
    cpSync(folder(real[0]?.id), folder(new ClaudeLog(box).id), { recursive: true });
  return box;
}

/** As `forget` stores them, or as the first release did, which costs more to match. All are later than the dialogue. */
function withWithdrawals(count: number, isWorded = false): Sandbox {
  const box = installedBox();
  const texts = generateTurns(count / 2).flatMap(({ prompt, reply }, i) =>
    [prompt, reply].map((text) => `${text.slice(0, 50)} in case ${i}`),
  );
  const records = texts.map((text) => (isWorded ? { type: 'forget', text } : { hashes: [withdrawalHash(text)] }));
  const lines = records.map((record) => `${encode({ at: Date.now() + DAY, ...record })}\n`);
  box.write(`.claude/memory/${isWorded ? 'marks' : 'withdrawn'}.jsonl`, lines.join(''));
  return box;
}

export function benchSpeed(): void {
  const box = installedBox();
  const node: Trial = () => () => box.run(process.execPath, ['-e', '0']);
  const large = new InstalledAgent(box).workUpTo(100);
  const dense = new InstalledAgent(installedBox()).workUpTo(100, 50);
  console.log(`\nMedian time against \`node -e 0\`, of ${RUNS} runs (first reads: 15)`);
  console.table(
    Object.fromEntries([
      compare('What the person waits for in a turn', awaited(savedSession(30)), node, 0.5),
      compare('Stop, after 8 tool calls', stop(savedSession(30)), node, 2.8),
      compare('First read of a 100 MB log', firstRead(large), node, 16, 15),
      compare('First read of 100 MB in short rows', firstRead(dense), node, undefined, 15),
      compare('Stop, with a 100 MB log', stop(large), node, 2.8),
      compare('SessionStart, after a compaction', start(savedSession(60), 'compact'), node, 3.8),
      compare('SessionStart, in a new session', startAfterExit(), node, 3.8),
      compare("The plugin's Stop", stop(savedSession(30, pluginBox())), node),
      compare("The plugin's SessionStart", startAfterExit(pluginBox()), node),
    ]),
  );

  const [many, few] = [withSessions(1000), withSessions(10)];
  console.log('\nMedian time of a large store against a small one');
  console.table(
    Object.fromEntries([
      compare('SessionStart, 400 specs to none', startAfterExit(withSpecs(400)), startAfterExit(), 2),
      compare('SessionStart, 1,000 sessions to 10', startAfterExit(many), startAfterExit(few), 1.3),
      compare('SessionStart, 1,000 withdrawals to none', startAfterExit(withWithdrawals(1000)), startAfterExit(), 1.3),
      compare(
        'Stop, 1,000 withdrawals to none',
        stop(savedSession(30, withWithdrawals(1000))),
        stop(savedSession(30)),
        1.3,
      ),
      compare(
        "Stop, 1,000 of the first release's to none",
        stop(savedSession(30, withWithdrawals(1000, true))),
        stop(savedSession(30)),
      ),
      compare('Stop, 1,000 sessions to 10', stop(savedSession(30, many)), stop(savedSession(30, few)), 1.3),
    ]),
  );
}

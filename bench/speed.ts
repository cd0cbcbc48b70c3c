import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Fact, newKey, retraction } from '../src/facts/fact.ts';
import { FACTS } from '../src/facts/log.ts';
import { withdrawalHash } from '../src/facts/withdrawals.ts';
import { encode } from '../src/store/format.ts';
import { DAY } from '../src/text/time.ts';
import { ClaudeLog } from '../test/support/claude-log.ts';
import { commitAs } from '../test/support/remote.ts';
import { Sandbox, succeeded } from '../test/support/sandbox.ts';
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
  (agent: InstalledAgent, source: string, part = 1): Trial =>
  () =>
  () => {
    const { briefing } = agent.fire('SessionStart', { source }, part);
    if (briefing.length < 5000) throw new Error(`The briefing is not full:\n${briefing}`);
  };

/** A new session's start, after one of 60 turns has closed in `box`. */
function startAfterExit(box?: Sandbox): Trial {
  const earlier = savedSession(60, box);
  earlier.fire('SessionEnd');
  return start(new InstalledAgent(earlier.box), 'startup');
}

/** The same after a session whose log has 100 MB. */
function startAfterLarge(): Trial {
  const earlier = new InstalledAgent(installedBox()).workUpTo(100);
  for (const event of ['Stop', 'SessionEnd']) earlier.fire(event);
  return start(new InstalledAgent(earlier.box), 'startup');
}

/** A repository whose branch names a piece of work of this many sessions. */
function withChain(length: number): Sandbox {
  const box = installedBox();
  box.git('checkout', '-qb', 'feature');
  for (let i = 0; i < length; i++) new InstalledAgent(box).work(3).fire('SessionEnd');
  return box;
}

/** 500 pushed branches, of which 40 have open work. 20 of those are in work trees, and half of these have no commit yet. */
function withBranches(): Sandbox {
  const box = installedBox();
  box.git('clone', '-q', '--bare', '.', '../origin.git');
  box.git('remote', 'add', 'origin', '../origin.git');
  const head = box.git('rev-parse', 'HEAD').trim();
  const creations = Array.from({ length: 460 }, (_, i) => `create refs/heads/team${i % 10}/old-${i} ${head}\n`);
  succeeded(box.run('git', ['update-ref', '--stdin'], { input: creations.join('') }));
  for (let i = 0; i < 40; i++) {
    const cwd = i < 20 ? '.' : `../tree${i}`;
    box.git(...(i < 20 ? ['checkout', '-q'] : ['worktree', 'add', '-q', cwd]), '-b', `feature/${i}`, 'main');
    const agent = new InstalledAgent(box, { cwd }).prompt(`Build feature ${i}.`).edit(`feature${i}.ts`);
    if (i < 30) commitAs(agent, `Build feature ${i}`);
    agent.reply('It is built.').fire('SessionEnd');
  }
  box.git('checkout', '-q', 'main');
  box.git('push', '-qu', '--all', 'origin');
  // In real use each branch has been compared by the Stop that followed its commit.
  box.sc('work');
  return box;
}

/** A start on a branch of that repository. With `isAfterPull`, main has gained a commit before each. */
function startOnBranch(box: Sandbox, isAfterPull = false): Trial {
  box.git('checkout', '-qb', 'in-hand');
  box.write('in-hand.ts', '');
  box.commit('Begin');
  const trial = startAfterExit(box);
  return () => {
    const commit = isAfterPull && box.git('commit-tree', 'main^{tree}', '-p', 'main', '-m', 'Go on').trim();
    for (const ref of commit ? ['heads/main', 'remotes/origin/main'] : [])
      box.git('update-ref', `refs/${ref}`, `${commit}`);
    return trial();
  };
}

export function benchBranches(): void {
  const box = new Sandbox();
  const node: Trial = () => () => box.run(process.execPath, ['-e', '0']);
  const busy = withBranches();
  console.log('\nWith 500 branches, 20 work trees and 40 open pieces of work, against `node -e 0`');
  console.table(
    Object.fromEntries([
      compare('SessionStart, with none of that', startAfterExit(), node, 3.8),
      compare('SessionStart, on main', startAfterExit(withBranches()), node, 3.8),
      compare('SessionStart, on a branch, with none of that', startOnBranch(installedBox()), node, 3.8),
      compare('SessionStart, on a branch', startOnBranch(busy), node, 3.8),
      compare('Stop, with none of that', stop(savedSession(30)), node, 2.8),
      compare('Stop, on that branch', stop(savedSession(30, busy)), node, 2.8),
      compare('The first start after main has moved', startOnBranch(withBranches(), true), node),
    ]),
  );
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

/** Twenty sessions are real. Copies of the first stand for the rest, of which a hook reads only the rows in the index. */
function withSessions(count: number): Sandbox {
  const box = installedBox();
  const real = Array.from({ length: Math.min(count, 20) }, () => savedSession(2, box));
  for (const agent of real) agent.fire('SessionEnd');
  const folder = (id = ''): string => box.path(`.claude/memory/sessions/${id}`);
  for (let i = real.length; i < count; i++)
    cpSync(folder(real[0]?.id), folder(new ClaudeLog(box).id), { recursive: true });
  box.sc('work');
  return box;
}

/** As `forget` stores them, or as the first release did, which costs more to match. All are later than the dialogue. */
function withWithdrawals(count: number, isWorded = false): Sandbox {
  const box = installedBox();
  const texts = generateTurns(count / 2).flatMap(({ prompt, reply }, i) =>
    [prompt, reply].map((text) => `${text.slice(0, 50)} in case ${i}`),
  );
  const lines = texts.map((text) => {
    const words = isWorded ? { text } : { hashes: [withdrawalHash(text)] };
    return `${encode(retraction('forgotten', [], { at: Date.now() + DAY, ...words }))}\n`;
  });
  box.write(`.claude/memory/${FACTS}`, lines.join(''));
  return box;
}

/** As `learn` stores them. Every fifth was said three times. */
export function withLearnedRules(count: number): Sandbox {
  const box = installedBox();
  const tellings = generateTurns(count).flatMap(({ prompt, reply }, i) =>
    Array.from({ length: i % 5 ? 1 : 3 }, (_, turn): Fact => {
      const told = { quote: prompt.slice(0, 100), in: crypto.randomUUID(), turn, at: Date.now() - (i + turn) * DAY };
      const text = `In case ${i}, ${reply.slice(0, 60).replaceAll('\n', ' ')}`;
      return { key: newKey(), at: Date.now(), kind: 'rule', text, scope: 'repo', source: 'learned', told };
    }),
  );
  box.write(`.claude/memory/${FACTS}`, tellings.map((telling) => `${encode(telling)}\n`).join(''));
  return box;
}

/** As Claude Code runs it, in a session that has shown it before. */
function statusLine(): Trial {
  const { box, id, cwd } = savedSession(30);
  box.sc('install', '--statusline');
  const settings = z.object({ statusLine: z.object({ command: z.string() }) });
  const { command } = settings.parse(JSON.parse(box.read(join(box.config, 'settings.json')))).statusLine;
  const input = JSON.stringify({ session_id: id, cwd, context_window: { used_percentage: 40 } });
  const show = (): void => {
    if (!box.sh(command, { input }).includes('✗')) throw new Error('The status line has no failing check.');
  };
  show();
  return () => show;
}

export function benchSpeed(): void {
  const box = installedBox();
  const node: Trial = () => () => box.run(process.execPath, ['-e', '0']);
  const large = new InstalledAgent(box).workUpTo(100);
  const dense = new InstalledAgent(installedBox()).workUpTo(100, 50);
  const chain = withChain(200);
  console.log(`\nMedian time against \`node -e 0\`, of ${RUNS} runs (first reads: 15)`);
  console.table(
    Object.fromEntries([
      compare('What the person waits for in a turn', awaited(savedSession(30)), node, 0.5),
      compare('The status line', statusLine(), node, 2),
      compare('Stop, after 8 tool calls', stop(savedSession(30)), node, 2.8),
      compare('First read of a 100 MB log', firstRead(large), node, 16, 15),
      compare('First read of 100 MB in short rows', firstRead(dense), node, undefined, 15),
      compare('Stop, with a 100 MB log', stop(large), node, 2.8),
      compare('SessionStart, after a compaction', start(savedSession(60), 'compact'), node, 3.8),
      compare('Its second hook', start(savedSession(60), 'compact', 2), node, 3.8),
      compare('SessionStart, in a new session', startAfterExit(), node, 3.8),
      compare('SessionStart, after a session of 100 MB', startAfterLarge(), node, 4.2),
      compare('SessionStart, in a piece of 200 sessions', start(new InstalledAgent(chain), 'startup'), node, 4.2),
      compare('Its second hook, there', start(new InstalledAgent(chain), 'startup', 2), node, 4.2),
      compare('Stop, in that piece', stop(savedSession(30, chain)), node),
      compare('SessionStart, with 500 learned rules', startAfterExit(withLearnedRules(500)), node, 3.8),
      compare('Stop, with 500 learned rules', stop(savedSession(30, withLearnedRules(500))), node, 2.8),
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

import { rmSync } from 'node:fs';
import { DAY, HOUR, iso } from '../src/text/time.ts';
import { ClaudeLog } from '../test/support/claude-log.ts';
import { bundle, type Sandbox, succeeded } from '../test/support/sandbox.ts';
import { generateTurns } from './dialogue.ts';
import { installedBox } from './installed.ts';
import { placeLog, readLogs } from './logs.ts';
import { median } from './speed.ts';

const GOALS: Record<string, [number, number, number]> = {
  import: [600, 6000, 200],
  'recall, two words': [12, 40, 200],
  'recall, a question': [12, 40, 200],
  'history --since': [8, 15, 100],
  work: [8, 15, 100],
};

/** Logs of about 700 KB with 30,000 characters of dialogue, as long real sessions have, spread over 80 days. */
function withLogs(sessions: number): Sandbox {
  const box = installedBox();
  const turns = generateTurns(600);
  const output = 'export const total = (items) => items.reduce((sum, item) => sum + item.price, 0);\n'.repeat(28);
  const samples = Array.from({ length: 10 }, (_, n) => {
    const log = new ClaudeLog(box, { at: 1e12 });
    for (const [i, { prompt, reply }] of turns.slice(n * 60, n * 60 + 60).entries())
      log
        .prompt(prompt)
        .read(`src/lib${i}.ts`, output)
        .edit(`src/part${n}-${i % 9}.ts`)
        .passes(`npx vitest run test/part${i}`, output)
        .reply(reply);
    const text = box.read(log.path);
    rmSync(log.path);
    return { text, id: log.id };
  });
  for (let i = 0; i < sessions; i++) {
    const { text = '', id = '' } = samples[i % samples.length] ?? {};
    const log = new ClaudeLog(box);
    const minute = iso(Date.now() - HOUR - (80 * DAY * i) / sessions).slice(0, 16);
    box.write(
      log.path,
      text.replaceAll(id, log.id).replaceAll(iso(1e12).slice(0, 16), minute).replaceAll(' the ', ` the no${i} `),
    );
  }
  return box;
}

function withCopies(sessions: number, logs: string[]): Sandbox {
  const box = installedBox();
  for (let i = 0; i < sessions; i++) placeLog(box, logs[i % logs.length] ?? '');
  return box;
}

/** Questions about the past, in a store of many imported sessions: copies of a folder's logs, or else generated ones. */
export function benchPast(folder: string | undefined): void {
  const rows = [300, 3000].flatMap((sessions, size) => {
    const box = folder ? withCopies(sessions, readLogs(folder)) : withLogs(sessions);
    const peak = box.path('../peak');
    const hook = box.write(
      '../peak.cjs',
      `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)))`,
    );
    const time = (args: string[]): number => {
      const start = performance.now();
      succeeded(box.run(process.execPath, args));
      return performance.now() - start;
    };
    const measure = (name: string, words: string[], runs: number): [string, object] => {
      const pairs = Array.from({ length: runs }, () => [
        time(['-r', hook, bundle('sc'), ...words]),
        ...Array.from({ length: 3 }, () => time(['-e', '0'])),
      ]);
      const ratio = median(pairs.map(([ours = 0]) => ours)) / median(pairs.flatMap(([, ...theirs]) => theirs));
      const goals = GOALS[name];
      return [
        `${name}, ${sessions}`,
        {
          ratio: Number(ratio.toFixed(1)),
          goal: goals?.[size],
          MB: Math.round(Number(box.read(peak)) / 977),
          'MB goal': goals?.[2],
        },
      ];
    };
    // Common words, since a search costs by the passages that have them.
    const query = ['recall', 'failing test'];
    const question = ['recall', 'Why did the build fail after we changed how the config file is read?'];
    const results = [
      measure('import', ['import'], 1),
      measure('recall, first run', query, 1),
      measure('recall, two words', query, 7),
      measure('recall, a question', question, 7),
      measure('history --since', ['history', '--since', 'yesterday'], 7),
      measure('work', ['work'], 7),
      measure('view', ['view', '--out'], 3),
    ];
    rmSync(box.dir, { recursive: true });
    return results;
  });
  console.log('\nTime against `node -e 0`, and peak memory, by the number of sessions');
  console.table(Object.fromEntries(rows));
}

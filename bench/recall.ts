import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { claudeCode } from '../src/hosts/claude-code/index.ts';
import { MAIN_LOG } from '../src/hosts/log.ts';
import type { Cursor } from '../src/journal/cursor.ts';
import { Sandbox } from '../test/support/sandbox.ts';

const BUDGETS = [19_000, 9500];
const phrases = z.array(z.string());
const Labels = z.object({
  cases: z.array(
    z.object({
      name: z.string(),
      lines: z.number(),
      facts: z.array(z.object({ any: phrases })),
      traps: z.array(z.object({ any: phrases, overtakenBy: phrases })),
    }),
  ),
});
type Case = z.infer<typeof Labels>['cases'][number];

const flatten = (text: string): string => text.replaceAll('**', '').toLowerCase().replace(/\s+/g, ' ');

/** All that these speakers said in a log, in order. */
function dialogueIn(log: string, types: string[]): string {
  const texts: string[] = [];
  for (let cursor: Cursor | undefined; ; ) {
    const chunk = claudeCode.logs.read(log, { part: MAIN_LOG, cursor, floor: 0, tailOnly: false });
    if (!chunk) return texts.join('\n');
    for (const event of chunk.events) if (types.includes(event.type) && 'text' in event) texts.push(event.text ?? '');
    cursor = chunk.cursor;
  }
}

function score(results: (Case & { text: string })[]): object {
  const hits = results.map(({ text, facts, traps }) => {
    const flat = flatten(text);
    const has = (phrase: string): boolean => flat.includes(flatten(phrase));
    return {
      facts: facts.map(({ any }) => any.some(has)),
      traps: traps.map(({ any, overtakenBy }) => any.some(has) && !overtakenBy.some(has)),
    };
  });
  const share = (list: boolean[]): string => {
    const found = list.filter(Boolean).length;
    return `${found}/${list.length} (${((100 * found) / list.length).toFixed(1)}%)`;
  };
  return {
    facts: share(hits.flatMap(({ facts }) => facts)),
    'bare traps': share(hits.flatMap(({ traps }) => traps)),
    'mean length': Math.round(results.reduce((sum, { text }) => sum + text.length, 0) / results.length),
  };
}

/** Scores briefings, and two simple rivals, on a folder of labelled logs. docs/benchmarks.md has the folder's format. */
export function benchRecall(folder: string | undefined): void {
  if (!folder) {
    console.log('\nRecall needs labelled logs: npm run bench recall <folder>');
    return;
  }
  const box = new Sandbox({ git: false });
  const { cases } = Labels.parse(JSON.parse(readFileSync(join(folder, 'labels.json'), 'utf8')));
  const logs = cases.map((each) => {
    const rows = readFileSync(join(folder, `${each.name}.jsonl`), 'utf8').split('\n');
    return { ...each, log: box.write(`${each.name}.jsonl`, `${rows.slice(0, each.lines).join('\n')}\n`) };
  });
  const methods: Record<string, (log: string, budget: number) => string> = {
    briefing: (log, budget) => box.sc('brief', '--transcript', log, '--budget', String(budget)),
    'prompts alone': (log, budget) => dialogueIn(log, ['person']).slice(-budget),
    "dialogue's tail": (log, budget) => dialogueIn(log, ['person', 'reply']).slice(-budget),
  };
  const rows = BUDGETS.flatMap((budget) =>
    Object.entries(methods).map(([name, method]) => [
      `${name}, at most ${budget}`,
      score(logs.map((each) => ({ ...each, text: method(each.log, budget) }))),
    ]),
  );
  console.log(`\nFacts and bare traps in ${cases.length} labelled sessions`);
  console.table(Object.fromEntries(rows));
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { bundle, Sandbox, succeeded } from '../test/support/sandbox.ts';
import { placeLog, readLog } from './logs.ts';

const Labels = z.object({
  sessions: z.array(z.string()),
  questions: z.array(z.object({ question: z.string(), answers: z.array(z.number()) })),
});
const Hits = z.array(z.object({ session: z.string().nullable() }));

/** How often `recall` names a session that answers a question. docs/benchmarks.md has the folder's format. */
export function benchQuestions(folder: string | undefined): void {
  if (!folder) {
    console.log('\nQuestions need labelled logs: npm run bench questions <folder>');
    return;
  }
  const { sessions, questions } = Labels.parse(JSON.parse(readFileSync(join(folder, 'labels.json'), 'utf8')));
  const box = new Sandbox();
  const ids = sessions.map((name) => placeLog(box, readLog(folder, name)));
  succeeded(box.run(process.execPath, [bundle('sc'), 'import']));
  const ranks = questions.map(({ question, answers }) => {
    const named = new Set(Hits.parse(box.json('recall', question, '--limit', '20')).map(({ session }) => session));
    return [...named].findIndex((id) => answers.includes(ids.indexOf(id ?? '')));
  });
  const within = (most: number): number => ranks.filter((rank) => rank >= 0 && rank < most).length;
  console.log(`\nQuestions on ${sessions.length} sessions, by the place of the first session that answers`);
  console.table([{ questions: questions.length, first: within(1), 'in five': within(5) }]);
}

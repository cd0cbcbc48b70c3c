import { ClaudeLog } from '../test/support/claude-log.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { type Dialogue, dialogueOf } from './dialogue.ts';

const SESSIONS = 20;
const TURNS = 60;

type Method = (dialogue: Dialogue, budget: number) => string;

/** The share of planted facts that each method keeps within a budget. */
export function benchRecall(): void {
  const box = new Sandbox({ git: false });
  const methods: Record<string, Method> = {
    briefing: ({ turns }, budget) => {
      const log = new ClaudeLog(box);
      for (const { prompt, reply } of turns) log.prompt(prompt).reply(reply);
      return box.sc('brief', '--transcript', log.path, '--budget', String(budget));
    },
    'last prompts': ({ turns }, budget) =>
      turns
        .map(({ prompt }) => prompt)
        .join('\n')
        .slice(-budget),
    'end of the dialogue': ({ turns }, budget) => turns.flatMap(Object.values).join('\n').slice(-budget),
  };

  const dialogues = Array.from({ length: SESSIONS }, (_, i) => dialogueOf(i + 1, TURNS));
  const rows = [9500, 5000].flatMap((budget) =>
    Object.entries(methods).map(([name, method]) => {
      const results = dialogues.flatMap((dialogue) => {
        const text = method(dialogue, budget);
        return dialogue.facts.map(({ kind, name: wanted }) => ({ kind, isKept: text.includes(wanted) }));
      });
      const shareOf = (kind: string): [string, string] => {
        const some = results.filter((result) => kind === 'all' || result.kind === kind);
        return [kind, `${Math.round((100 * some.filter(({ isKept }) => isKept).length) / some.length)}%`];
      };
      const kinds = ['all', ...new Set(results.map(({ kind }) => kind))];
      return [`${name}, ${budget}`, Object.fromEntries(kinds.map(shareOf))];
    }),
  );
  const size = dialogues.flatMap(({ turns }) => turns.flatMap(Object.values)).join('').length / SESSIONS;
  console.log(`\nFacts kept: ${SESSIONS} sessions of ${TURNS} turns and about ${Math.round(size)} characters`);
  console.table(Object.fromEntries(rows));
}

import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';

const ERROR = 'Error: the quince ledger is unreadable';

/** The briefing of a session that has gone on for `turns` after `command` failed. */
function briefingAfter(command: string, turns: number): string {
  const agent = begin(new Sandbox());
  agent.prompt('Build the export.').edit('src/export.ts').fails(command, ERROR).reply('The writer is in place.');
  for (let turn = 1; turn <= turns; turn++) agent.prompt(`Add column ${turn}.`).edit('src/export.ts').reply('Added.');
  return agent.compact();
}

test.each([
  ['node scripts/seed.js', 3],
  ['mv ledger.csv archive/', 0],
])('a failure of `%s`, which is no check, is told at first and lapses after 12 turns at most', (command, soon) => {
  expect(briefingAfter(command, soon)).toContain(ERROR);
  expect(briefingAfter(command, 13)).not.toContain(ERROR);
});

test.each(['npm test', 'npm run build', 'npm run lint'])('a failure of `%s` does not lapse', (command) => {
  expect(briefingAfter(command, 40)).toContain(ERROR);
});

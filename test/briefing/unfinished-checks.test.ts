import { expect, test } from 'vitest';
import { briefOf } from '../support/briefing.ts';
import { sectionOf } from '../support/work.ts';

const after = (script) => briefOf((log) => script(log.prompt('Fix it.')));
const failing = (script) => sectionOf(after(script), 'Still failing');

test.each([
  ['npm test', 'Exit code 143\nCommand timed out after 2m 0s\nPASS test/a.test.ts'],
  ['timeout 60 pytest', 'Exit code 124\ntests/test_a.py ....'],
  ['cargo test', 'command timed out after 10000 milliseconds\n   Compiling shop v0.1.0'],
])('`%s` has neither failed nor passed when it ran out of time', (command, output) => {
  expect(after((log) => log.fails(command, output))).not.toMatch(/Still failing|passing check/);
  expect(after((log) => log.fails(command, 'Error: no').fails(command, output))).toMatch(/result unknown.*Error: no/);
});

test.each(['Command timed out after 2m 0s\nFAIL test/a.test.ts', 'Error: Test timed out in 5000ms.'])(
  'a run that printed %j has failed',
  (output) => expect(failing((log) => log.fails('npm test', output))).toContain('npm test'),
);

const TYPE_ERROR = "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.";
const afterBuild = (command, output) =>
  failing((log) => log.fails('npx tsc --noEmit', TYPE_ERROR).passes(command, output));

test.each([
  '> shop@1.0.0 build\n> tsc',
  '> shop@1.0.0 build\n> tsc -b && vite build\n✓ built in 1.2s',
  '$ rimraf dist && tsc',
])('a build that printed %j settles a failure of tsc', (output) => {
  expect(afterBuild('npm run build', output)).toBe('');
});

test.each([
  ['npm run build', '> vite build\n✓ built in 1.2s'],
  ['npm run build', '> tsc -p tsconfig.jobs.json'],
  ['npm run build', '> tsc || true'],
  ['cd web && npm run build', '> tsc'],
])('`%s`, printing %j, leaves a failure of tsc', (command, output) => {
  expect(afterBuild(command, output)).toContain('TS2322');
});

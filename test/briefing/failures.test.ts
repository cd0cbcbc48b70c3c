import { expect, test } from 'vitest';
import { briefOf } from '../support/briefing.ts';
import { sectionOf } from '../support/work.ts';

const failing = (script) =>
  sectionOf(
    briefOf((log) => script(log.prompt('Fix it.'))),
    'Still failing',
  );

test.each([
  ['npm test', 'npm run test'],
  ['npm test', 'CI=1 timeout 60 npm test 2>&1 | tail -20'],
  ['npx vitest run test/a.test.ts', 'pnpm vitest run ./test/a.test.ts --reporter dot'],
  ['npx vitest run test/a.test.ts', 'npm test'],
  ['pytest tests/test_a.py::test_b', 'uv run python -m pytest tests/'],
  ['cargo test parse_dates', 'cargo test'],
  ['cd api && go test ./db/...', 'cd api && go test ./...'],
  ['npx tsc --noEmit', 'npm run lint && npm run typecheck'],
])('a failure of `%s` is gone once `%s` passes', (failed, passed) => {
  expect(failing((log) => log.fails(failed, 'Error: no'))).toContain('Error: no');
  expect(failing((log) => log.fails(failed, 'Error: no').passes(passed))).toBe('');
});

test.each([
  ['npm test', 'npm test -- test/a.test.ts'],
  ['npm test', 'npm run build'],
  ['npm run test:e2e', 'npm test'],
  ['zig build', 'zig fmt src'],
  ['pytest tests/test_a.py', 'pytest tests/test_b.py'],
  ['npx tsc -p tsconfig.jobs.json', 'npx tsc'],
  ['cd api && npm test', 'cd web && npm test'],
])('a failure of `%s` stands though `%s` passes', (failed, passed) => {
  expect(failing((log) => log.fails(failed, 'Error: no').passes(passed))).toContain('Error: no');
});

test.each(['grep -r refund src', 'ls dist', 'which psql', 'git diff --quiet', 'node -e "require(\'a\')"'])(
  '`%s` was only a probe',
  (probe) => expect(failing((log) => log.fails(probe, 'Error: no'))).toBe(''),
);

test('a failure that a pipe hid is seen in the output', () => {
  expect(failing((log) => log.passes('npm test | tail', 'FAIL a.test.ts\n1 failed'))).toContain('FAIL a.test.ts');
});

test('the lines that matter are kept, and noise is not', () => {
  const output = `${'✓ fine\n'.repeat(200)}TypeError: total is not a function\n    at run (node_modules/x.js:1)\nDone`;
  expect(failing((log) => log.fails('npm test', output))).toMatch(/: "TypeError: total is not a function"\n/);
  const linker = "cc a.c\nld: region `RAM' overflowed\nmake: *** [all] Error 1";
  expect(failing((log) => log.fails('make', linker))).toContain('overflowed | make: ***');
});

test.each([
  ['npm test > out.txt 2>&1; echo "exit $?"', 'exit 1'],

  ['git stash && npm test; git stash pop', '3 passed'],
  ['npm test -- --listTests', ''],
  ['python -m pytest', '3 passed'],
])('`%s`, printing %j, is no pass of npm test', (command, output) => {
  expect(failing((log) => log.fails('npm test', 'Error: no').passes(command, output))).toMatch(/`npm test.* failed/);
});

test('a check whose output went to a file passes when it says so', () => {
  expect(failing((log) => log.fails('npm test', 'Error: no').passes('npm test >log; echo "exit $?"', 'exit 0'))).toBe(
    '',
  );
});

test('an amended commit is listed once', () => {
  const briefing = briefOf((log) =>
    log
      .prompt('Commit.')
      .passes('git commit -m A', '[main 1111111] A')
      .passes('git commit --amend', '[main 2222222] B'),
  );
  expect(briefing).toContain('[committed 2222222 "B"]');
});

import { expect, test } from 'vitest';
import { briefOf } from '../support/briefing.ts';
import { sectionOf } from '../support/work.ts';

const after = (script) => briefOf((log) => script(log.prompt('Fix it.')));
const failing = (script) => sectionOf(after(script), 'Still failing');
const FAILURE = 'FAILED tests/test_a.py::test_round - assert 1 == 2\n1 failed, 11 passed in 0.3s';
const PASS = '12 passed in 0.3s';

test.each([
  ['dotnet test', 'Failed!  - Failed:     2, Passed:    10, Skipped:     0'],
  ['mvn clean test', '[INFO] BUILD FAILURE\n[INFO] Total time:  3.2 s'],
  ['phpunit', 'FAILURES!\nTests: 12, Assertions: 30, Failures: 1.'],
  ['bun test', ' 10 pass\n 2 fail'],
  ['pytest', '11 passed, 1 error in 0.5s'],
  ['rails test', '12 runs, 30 assertions, 0 failures, 2 errors, 0 skips'],
  ['make check', `${PASS}\nmake: *** [Makefile:8: check] Error 1`],
])('`%s` has failed by its output, though a pipe hides its exit code', (command, output) => {
  expect(failing((log) => log.passes(`${command} 2>&1 | tail`, output))).toContain(command);
});

test.each([
  ['npx prettier --check .', '[warn] src/a.ts'],
  ['make test', 'Segmentation fault (core dumped)'],
  ['cargo test', 'running 40 tests\ntest a::one ... ok'],
])('piped output of `%s` that gives no verdict is no pass', (command, output) => {
  expect(after((log) => log.passes(`${command} | head`, output))).not.toContain('passing check');
});

test.each([
  ['npx eslint .', '✖ 2 problems (0 errors, 2 warnings)'],
  ['npm run lint', 'src/a.ts:3:7 lint/unused\nChecked 12 files. No fixes applied.\nFound 1 warning.'],
  ['ruff check --fix .', 'Found 1 error (1 fixed, 0 remaining).'],
  ['npm test', '  ✔ locks the account after 3 failed logins\n\n  12 passing (40ms)'],
])('`%s` has passed, though its output counts something', (command, output) => {
  expect(after((log) => log.passes(`${command} | tail`, output))).toContain('passing check');
});

test.each([
  ['cargo test', 'cargo test --lib'],
  ['mvn test', 'mvn test -Dtest=OtherTest'],
  ['go test ./...', 'go test .'],
  ['pytest', 'pytest --ignore=tests/test_a.py'],
  ['pytest', 'nohup pytest > out.log 2>&1 &'],
  ['make -C api test', 'make -C web test'],
])('a failure of `%s` outlasts `%s`', (wide, narrow) => {
  expect(after((log) => log.fails(wide, FAILURE).passes(narrow))).toContain('test_round');
});

test.each([
  ['cargo build', 'cargo test'],
  ['./gradlew :app:test', './gradlew build'],
  ['docker compose exec web pytest tests/test_a.py', 'docker compose exec web pytest'],
  ['pytest tests/test_a.py', 'doppler run --project shop --config ci -- pytest'],
  ['op run --env-file=.env -- npm test', 'npm test'],
])('a failure of `%s` is settled by `%s`', (narrow, wide) => {
  expect(failing((log) => log.fails(narrow, 'error: it broke'))).toContain(narrow);
  expect(after((log) => log.fails(narrow, 'error: it broke').passes(wide))).not.toContain('it broke');
});

test('a run between a stash and its return says nothing of the work', () => {
  const stashed = (log, run) => run(log.passes('git stash')).passes('git stash pop');
  expect(failing((log) => stashed(log.fails('pytest', FAILURE), (on) => on.passes('pytest', PASS)))).toContain(
    'pytest',
  );
  expect(failing((log) => stashed(log, (on) => on.fails('pytest', FAILURE)))).toBe('');
  expect(failing((log) => stashed(log, (on) => on).fails('pytest', FAILURE))).toContain('pytest');
});

test.each([
  ['a look at the stashes', (log) => log.passes('git stash list')],
  ['a return that conflicts', (log) => log.passes('git stash').fails('git stash pop', 'CONFLICT (content)')],
])('a failure counts after %s', (_, script) => {
  expect(failing((log) => script(log).fails('pytest', FAILURE))).toContain('pytest');
});

test('a script that fails after its tests have passed has failed, whatever was to follow it', () => {
  const output = `${PASS}\nFATAL ERROR: heap out of memory`;
  expect(failing((log) => log.fails('npm test && git commit -am x', output))).toContain('npm test');
});

test('what fails after the tests have passed is blamed alone', () => {
  const briefing = after((log) => log.fails('pytest && git push', `${PASS}\n ! [rejected] main -> main (fetch first)`));
  expect(briefing).toMatch(/`git push` failed.*rejected.*\n- Last passing check: `pytest`/);
  expect(briefing).not.toContain('Still failing');
});

test.each([
  ['npx tsc | grep "error TS"', ''],
  ['mvn test', '[INFO] BUILD FAILURE\n[ERROR] There is no POM in this directory (/shop).'],
  ['bundle exec rspec', 'Could not locate Gemfile or .bundle/ directory'],
])('`%s` is no failing check when its exit code is not about the code', (command, output) => {
  expect(failing((log) => log.fails(command, output))).toBe('');
});

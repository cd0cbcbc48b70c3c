import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { briefOf } from '../support/briefing.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { sectionOf } from '../support/work.ts';

const after = (script) => briefOf((log) => script(log.prompt('Fix it.')));
const failing = (script) => sectionOf(after(script), 'Still failing');
const GO_FAILURE = '--- FAIL: TestRound (0.00s)\nFAIL\nFAIL\texample.test/shop/x\t0.01s';
const JS_FAILURE = 'FAIL test/refunds.test.ts\nAssertionError: expected 1 to be 2';

function inBackground(log, command) {
  const id = log.call('Bash', { command, run_in_background: true });
  log.prompt([{ tool_use_id: id, type: 'tool_result', content: 'Command running in background with ID: b1' }]);
  return (code, tag = `<tool-use-id>${id}</tool-use-id>`) =>
    log.prompt(
      `<task-notification>\n<task-id>b1</task-id>${tag}<status>completed</status><summary>Done (exit code ${code})</summary></task-notification>`,
    );
}

/** A subagent of `log`, whose rows are written now. */
function subagentOf(log, folder = '') {
  const subagent = new ClaudeLog(log.box, { at: Date.now() + 1000 });
  subagent.path = log.box.write(join(dirname(log.path), log.id, 'subagents', folder, 'agent-a1.jsonl'), '');
  return subagent;
}

test.each([
  ['go test ./x/', GO_FAILURE, 'mise run test', 'ok  \texample.test/shop/x\t0.02s'],
  ['go test ./x/', GO_FAILURE, './ci', 'ok  \texample.test/shop/x\t(cached)'],
  ['./ci', GO_FAILURE, 'go test -run TestRound -v ./x/', '--- PASS: TestRound (0.00s)\nPASS'],
  ['./ci', JS_FAILURE, 'npx jest test/refunds.test.ts', ''],
  ['./ci', JS_FAILURE, 'npx jest', 'PASS test/refunds.test.ts\nTests: 4 passed'],
])('a failure of `%s` is gone once another command passes what it named', (failed, output, passed, proof) => {
  expect(failing((log) => log.fails(failed, output))).toContain(failed);
  expect(after((log) => log.fails(failed, output).passes(passed, proof))).not.toContain('FAIL');
});

test.each([
  ['mise run test', 'ok  \texample.test/shop/y\t0.02s'],
  ['go test -run TestOther ./x/', 'ok  \texample.test/shop/x\t0.02s'],
])('`%s` does not settle a test that it did not run', (command, output) => {
  expect(failing((log) => log.fails('go test ./x/', GO_FAILURE).passes(command, output))).toContain('TestRound');
});

test.each([[undefined], ['']])('a run in the background counts once its notification comes (%#)', (tag) => {
  const briefing = (code) =>
    after((log) => {
      const notify = inBackground(log.fails('npm test', JS_FAILURE), 'npm test');
      log.reply('It is running.').prompt('Wait for it.');
      if (code !== undefined) notify(code, tag);
    });
  expect(briefing(0)).not.toContain('failed');
  expect(sectionOf(briefing(1), 'Still failing')).toContain('npm test');
  expect(briefing()).toContain('run again, result unknown');
});

test("a subagent's run counts, in the order of time and not of reading", () => {
  expect(after((log) => subagentOf(log.fails('npm test', JS_FAILURE)).passes('npm test'))).not.toContain('failed');
  expect(failing((log) => subagentOf(log).fails('npm test', JS_FAILURE))).toContain('run by a subagent');
  const earlier = (log) => Object.assign(subagentOf(log), { clock: 1000 });
  expect(failing((log) => earlier(log.fails('npm test', JS_FAILURE)).passes('npm test'))).toContain('npm test');
  expect(failing((log) => earlier(log.passes('npm test')).fails('npm test', JS_FAILURE))).toBe('');
});

test.each([
  ['is killed', (log) => log.call('Bash', { command: 'npm test' })],
  ['shows nothing', (log) => log.passes('npm test &> out.txt || true')],
  ['is sifted to nothing', (log) => log.passes('npm test | grep ✕')],
])('a rerun that %s leaves the result unknown', (_, rerun) => {
  const briefing = after((log) => rerun(log.fails('npm test', JS_FAILURE)));
  expect(briefing).toContain('run again, result unknown');
  expect(briefing).not.toMatch(/Still failing|not rerun|passing check/);
});

test("the person's own `!` command counts", () => {
  const typed = (log, output) =>
    log
      .prompt('<bash-input>npm test</bash-input>')
      .prompt(`<bash-stdout>${output}</bash-stdout><bash-stderr></bash-stderr>`);
  expect(failing((log) => typed(log, JS_FAILURE))).toMatch(/run by the person.*expected 1 to be 2/);
  expect(failing((log) => typed(typed(log, JS_FAILURE), 'Tests: 4 passed'))).toBe('');
});

test("a Stop hook's failure counts until the hook passes, and its request does not", () => {
  const hook = (log, ...hookErrors) => log.row({ type: 'system', subtype: 'stop_hook_summary', hookErrors });
  const error = 'Failed with non-blocking status code: x/a.go:57:59: not enough arguments';
  expect(failing((log) => hook(log, error))).toContain('not enough arguments');
  expect(failing((log) => hook(hook(log, error)))).toBe('');
  expect(failing((log) => hook(log, 'Save the session notes first.'))).toBe('');
});

test.each([
  ['cd api && npm test', 'bash: line 1: cd: api: No such file or directory'],
  ['npm test', "npm error enoent Could not read package.json: Error: ENOENT, open '/tmp/package.json'"],
  ['go test ./...', 'go: go.mod file not found in current directory or any parent directory'],
  ['pytest', 'bash: pytest: command not found'],
  ['Get-Content test.txt', "Get-Content: Cannot find path 'test.txt' because it does not exist."],
])('`%s`, which never checked anything, is no failing check', (command, output) => {
  expect(after((log) => log.fails(command, output))).not.toContain('failed');
});

test('tests that log errors and pass have passed', () => {
  expect(failing((log) => log.passes('npm test | tail', 'Error: expected in this test\nTests: 4 passed'))).toBe('');
});

test.each([
  ['git -C app commit -m "Round refunds"', '[main 1111111] Round refunds'],
  ['git -c commit.gpgsign=false commit -qm "Round refunds"', ''],
])('the commit of `%s` is listed, with the files edited since', (command, output) => {
  const briefing = after((log) => log.edit('a.ts').passes(command, output).edit('b.ts'));
  expect(briefing).toMatch(/\[committed .*"Round refunds"/);
  expect(briefing).toContain('Edited since its last commit: b.ts\n');
});

test("a workflow's agent's edit is listed", () => {
  expect(after((log) => subagentOf(log, 'workflows/run-1').edit('src/flow.ts'))).toContain('src/flow.ts (subagent)');
});

test("a subagent's report is in the briefing and in recall, labelled as its own", () => {
  const agent = begin(new Sandbox());
  const finding = 'INSERT OR REPLACE resets createdAt, because it deletes the row first.';
  agent
    .prompt('Why do the dates change?')
    .tool('Agent', { description: 'Trace the dates' }, finding, { status: 'completed' });
  expect(agent.compact()).toContain(`subagent (Trace the dates)~ ${finding}`);
  expect(agent.sc('recall', 'createdAt')).toMatch(/a subagent's report.*INSERT OR REPLACE/);
});

test('plan mode and a failed patch are said, until they are over', () => {
  const mode = (log, permissionMode) => log.row({ type: 'permission-mode', permissionMode });
  const patch = (log) =>
    log.tool(
      'Edit',
      { file_path: join(log.cwd, 'a.ts') },
      '<tool_use_error>String to replace not found</tool_use_error>',
      '',
      true,
    );
  expect(after((log) => mode(log, 'plan'))).toContain('in plan mode');
  expect(after((log) => mode(mode(log, 'plan'), 'default'))).not.toContain('plan mode');
  expect(after(patch)).toContain('patch of a.ts failed');
  expect(after((log) => patch(log).reply('Done.'))).toContain('patch of a.ts failed');
  expect(after((log) => patch(log).passes('npm test').reply('It was there already.'))).not.toContain('patch of');
  expect(after((log) => patch(log).edit('a.ts'))).not.toContain('patch');
});

test("the host's title and its latest recap are given", () => {
  const recap = (log) =>
    log
      .row({ type: 'ai-title', aiTitle: 'Refund rounding' })
      .row({ type: 'system', subtype: 'away_summary', content: 'Next: the yen case. (disable recaps in /config)' });
  expect(after(recap)).toMatch(/title: "Refund rounding"[\s\S]*host's model: "Next: the yen case\."/);
  expect(after((log) => recap(log).prompt('Now the dinar.'))).not.toContain('yen');
});

test('commits that were reset away are not listed, and a removed file is marked', () => {
  const briefing = after((log) =>
    log
      .edit('a.ts')
      .edit('old-1.json')
      .passes('git commit -m A', '[main 1111111] Kept')
      .passes('git commit -m B', '[main 2222222] Undone')
      .passes('git reset --soft HEAD~1')
      .edit('old-2.json')
      .passes('rm old-2*.json'),
  );
  expect(briefing).toContain('[committed 1111111 "Kept"]');
  expect(briefing).toContain('old-2.json (then removed)');
});

test("the host's own queued messages are not the person's, and do not hold theirs back", () => {
  const queue = (log, operation, content) => log.row({ type: 'queue-operation', operation, content });
  const fill = (log) =>
    queue(queue(log, 'enqueue', '{"task_id":"b1","description":"Build"}'), 'enqueue', 'Mind the VAT');
  expect(after(fill)).toContain('not yet delivered to the agent: "Mind the VAT"');
  const briefing = after((log) => queue(fill(log), 'remove'));
  expect(briefing).toContain('mid-turn> Mind the VAT');
  expect(briefing).not.toMatch(/task_id|not yet delivered/);
});

test('a line of two checks is settled once each has passed, in runs of their own', () => {
  const broken = (log) => log.fails('go build ./cmd/... && make test', 'cart.go:4:1: syntax error').edit('cart.go');
  expect(after((log) => broken(log).passes('make test'))).toContain('syntax error');
  expect(after((log) => broken(log).passes('go build ./...').passes('make test'))).not.toContain('syntax error');
});

test('a program that only printed its usage has not run', () => {
  expect(after((log) => log.fails('go run -e x', 'usage: go run [build flags] package'))).not.toContain('usage');
});

test('of a script of several lines, the line with the check is named', () => {
  const script = "cat > /tmp/lint.yaml <<'EOF'\nenable: [dupl]\nEOF\ngolangci-lint run -c /tmp/lint.yaml";
  expect(after((log) => log.passes(script, '0 issues.'))).toContain(
    'Last passing check: `… golangci-lint run -c /tmp/lint.yaml`',
  );
});

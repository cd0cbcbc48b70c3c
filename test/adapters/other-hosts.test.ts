import { join } from 'node:path';
import { expect, test } from 'vitest';
import { todoEvents } from '../../src/hosts/copilot/todos.ts';
import { identifyLog } from '../../src/hosts/registry.ts';
import { callEvents, resultEvents } from '../../src/hosts/tool-calls.ts';
import { ROOT, Sandbox, succeeded } from '../support/sandbox.ts';

const fixture = (name) => join(ROOT, 'test/fixtures/logs', `${name}.jsonl`);

/** Has OpenCode's plugin copy a session from before the install, as it does at the first prompt of another. */
function openCodeLog(box) {
  const script = `
    const history = require('node:fs').readFileSync(process.argv[2], 'utf8').trim().split('\\n').map(JSON.parse);
    const info = (id) => ({ id, directory: '/home/dev/shop', time: { updated: Date.now() } });
    const earlier = history[0].info.sessionID;
    const session = {
      get: async ({ path }) => ({ data: info(path.id) }),
      list: async () => ({ data: [info(earlier)] }),
      messages: async ({ path }) => ({ data: path.id === earlier ? history : [] }),
    };
    require(process.argv[1]).plugin('/nowhere', { client: { session } })['chat.message']({ sessionID: 'new' }, {});
    process.stdout.write(earlier);`;
  const args = ['-e', script, join(ROOT, 'dist/opencode-plugin.cjs'), fixture('opencode-messages')];
  return join(box.home, `.local/share/opencode/session-continuity/${succeeded(box.run(process.execPath, args))}.jsonl`);
}

test.each(['opencode', 'copilot', 'pi', 'qwen', 'gemini'])("%s's real log gives each fact once", (host) => {
  const box = new Sandbox();
  const log = host === 'opencode' ? openCodeLog(box) : fixture(host);
  const found = identifyLog(log);
  expect(found.host.name).toBe(host);

  const { events, unknownRows } = found.host.logs.read(log, { part: 'main', floor: 0, tailOnly: false });
  const unique = [...new Map(events.map((event, i) => [event.row ?? i, event])).values()];
  const texts = (type) => unique.filter((event) => event.type === type).map(({ text }) => text);
  expect(unknownRows).toBe(0);
  expect(texts('person')).toEqual([
    'Fix sum() and add a test. Keep the public API unchanged.',
    'Now make the test pass.',
  ]);
  expect(texts('summary')).toEqual([expect.stringContaining('Summary of the work')]);

  const briefing = box.sc('brief', '--transcript', log);
  expect(briefing).toContain('sum() is fixed; the new test still fails.');
  expect(briefing).toMatch(/## Files changed[^#]*src\/sum\.test\.js/);
  expect(unique).toContainEqual(
    expect.objectContaining({ outcome: 'failed', output: expect.stringMatching(/^FAIL .* got 4\s*$/) }),
  );
  if (host !== 'pi') expect(briefing).toMatch(/## Next steps[^#]*Add a test/);
  if (host !== 'gemini') expect(briefing).toContain('touch .started; sleep 3');
});

test("Copilot's task list is read from SQL, whatever its strings hold", () => {
  const query = `INSERT INTO todos (title, id) VALUES ('Fix sum(); it''s off, (a bit)', 'a'), ('Test', 'b');
    UPDATE todos SET status = 'done' WHERE id IN ('a', 'b'); DELETE FROM todos WHERE id = 'b';
    UPDATE notes SET status = 'done' WHERE id = 'c'; SELECT * FROM todos WHERE id = 'a'`;
  const events = todoEvents(query, 1).filter(({ type }) => type !== 'result');
  expect(events.map(({ id, text, status }) => text ?? `${id} ${status}`)).toEqual([
    "Fix sum(); it's off, (a bit)",
    'a pending',
    'Test',
    'b pending',
    'a completed',
    'b completed',
    'b deleted',
  ]);
});

test("a patch edits each of its files, from the session's folder", () => {
  const carry = new Map();
  const input = '*** Begin Patch\n*** Add File: a.js\n+1\n*** Update File: /shop/b.js\n*** End Patch';
  const calls = callEvents({ id: 'p', name: 'apply_patch', input, cwd: '/shop/web' }, 1, carry);
  expect(calls.map(({ text }) => text)).toEqual(['/shop/web/a.js', '/shop/b.js']);
  expect(resultEvents({ id: 'p', isDone: true }, 2, carry)).toMatchObject(
    calls.map(({ id }) => ({ id, outcome: 'ok' })),
  );
});

test("Qwen's thoughts are no part of its reply", () => {
  const box = new Sandbox({ git: false });
  const [prompt, call] = box.read(fixture('qwen')).trim().split('\n').map(JSON.parse);
  const parts = [{ text: 'Perhaps the sum overflows.', thought: true }, { text: 'The sum drops its last item.' }];
  const rows = [prompt, { ...call, message: { role: 'model', parts } }];
  const log = box.write('../qwen.jsonl', rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  const briefing = box.sc('brief', '--transcript', log);
  expect(briefing).toContain('The sum drops its last item.');
  expect(briefing).not.toContain('overflows');
});

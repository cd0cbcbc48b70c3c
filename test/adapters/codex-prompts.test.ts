import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';
import { CodexLog } from './codex-log.ts';

const briefOf = (text: string | string[]): string => new CodexLog(new Sandbox({ git: false })).ask(text).brief();

test.each([
  '# Files mentioned by the user:\n\n## shot.png: /tmp/shot.png\n\n## My request:\nWiden the cart.',
  '\n# Context from my IDE setup:\r\n\r\n## Active file: a.ts\r\n\r\n## My request:\r\nWiden the cart.',
  '<in-app-browser-context source="ui">\nurl: x\n</in-app-browser-context>\n## My request:\nWiden the cart.',
  '<realtime_delegation>\n  <input>Widen the cart.</input>\n  <transcript_delta>user: um</transcript_delta>\n</realtime_delegation>',
])('only the request is taken from %j', (text) => {
  expect(briefOf(text)).toContain('t1 person> Widen the cart.\n');
});

test('comments on a diff are the request, each with its place', () => {
  const briefing = briefOf([
    '# Diff comments:\n\n## User Comment 1\nFile: src/cart.ts\nSide: R\nLines: 61\nDiff hunk:\n```diff\n+const hunk = 1;\n```\nComment:\nRound this down.\n\n## Comment 2\nFile: src/tax.ts\nComment:\nDrop the index.\n\n# In app browser:\n- Current URL: x\n\n## My request:\n\n',
    'The next image shows the page at the time of Comment 1.',
  ]);
  expect(briefing).toMatch(/src\/cart.ts:61: Round this down\.[\s\S]*src\/tax.ts: Drop the index\./);
  expect(briefing).not.toMatch(/hunk|Side|Current URL|next image/);
});

test('a note on a reply is kept, and the words that it marks are not the person’s', () => {
  const notes = JSON.stringify([{ text: 'I chose Redis', annotation: 'Use SQLite here.' }]);
  const briefing = briefOf(
    `# Response annotations:\n<response-annotations>\n${notes}\n</response-annotations>\n\n## My request:\nThen ship.`,
  );
  expect(briefing).toMatch(/Use SQLite here\.[\s\S]*Then ship\./);
  expect(briefing).not.toContain('Redis');
});

test('a heading that the person typed costs them nothing', () => {
  expect(briefOf('Never touch billing.\n\n## My request:\nWiden the cart.')).toContain('Never touch billing.');
});

test('spoken words are unescaped, and the rest of a call is no request', () => {
  const briefing = new CodexLog(new Sandbox({ git: false }))
    .ask('<realtime_delegation><input>Rename the R&amp;D page.</input></realtime_delegation>')
    .ask('<realtime_delegation><source>transcript_tail_flush</source><input>It ended.</input></realtime_delegation>')
    .brief();
  expect(briefing).toContain('t1 person> Rename the R&D page.');
  expect(briefing).not.toContain('It ended');
});

test.each(['my app', 'café #1 100%'])('a shell edit counts in a project under %j', (name) => {
  const box = new Sandbox({ git: false });
  box.project = box.path(`../${name}`);
  box.write('src/cart.ts', '');
  const cwd = pathToFileURL(box.project).href;
  const briefing = new CodexLog(box)
    .ask('Fix the cart.')
    .item('CommandExecution', { command: ['bash', '-lc', 'echo 1 > src/cart.ts'], cwd, exit_code: 0 })
    .item('CommandExecution', { command: ['bash', '-lc', 'npm test'], cwd, exit_code: 1, aggregated_output: 'FAIL' })
    .brief();
  expect(briefing).toMatch(/## Files changed[^#]* `?src\/cart.ts/);
  expect(briefing).not.toMatch(/%2\d/);
});

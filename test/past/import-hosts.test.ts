import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude, codex, copilot, gemini, pi, qwen } from '../adapters/rows.ts';
import { Sandbox } from '../support/sandbox.ts';

const ID = '0199aaaa-1111-7222-8333-444455556666';
const ASKED = 'Explain the voucher ledger.';
const timestamp = new Date().toISOString();
const lines = (...rows) => rows.map((row) => `${JSON.stringify({ timestamp, ...row })}\n`).join('');
const ROLLOUT = `.codex/sessions/2026/12/10/rollout-2026-12-10T10-00-00-${ID}.jsonl.zst`;

/** A zstd frame of one stored block. Node 20 has no compressor. */
function zstd(text) {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38, 0, 0, 0]);
  head.writeUIntLE((Buffer.byteLength(text) << 3) | 1, 6, 3);
  return Buffer.concat([head, Buffer.from(text)]);
}

const oldGemini = (projectHash) =>
  JSON.stringify({ sessionId: ID, projectHash, messages: [{ ...gemini.user(ASKED), timestamp }] }, null, 2);
const qwenLog = (cwd) => lines(qwen.user(ASKED, { sessionId: ID, cwd }));

function withFiles(filesFor) {
  const box = new Sandbox();
  for (const [path, content] of Object.entries(filesFor(box.project))) box.write(join(box.home, path), content);
  return box;
}

test.each(
  Object.entries({
    "Codex's compressed log": (cwd) => ({
      [ROLLOUT]: zstd(lines({ type: 'session_meta', payload: { id: ID, cwd } }, codex.user(ASKED))),
    }),
    "an older Gemini's log": (cwd) => ({
      '.gemini/tmp/shop/.project_root': cwd,
      '.gemini/tmp/shop/chats/session-1.json': oldGemini('a'),
    }),
    "one that has only the folder's hash": (cwd) => ({
      '.gemini/tmp/a/chats/session-1.json': oldGemini(createHash('sha256').update(cwd).digest('hex')),
    }),
    "a log in pi's sessionDir": (cwd) => ({
      '.pi/agent/settings.json': '{ "sessionDir": "~/logs" }',
      [`logs/1_${ID}.jsonl`]: lines({ type: 'session', id: ID, cwd }, pi.user(ASKED)),
    }),
    "a log in Qwen's runtimeOutputDir": (cwd) => ({
      '.qwen/settings.json': '// Mine\n{ "advanced": { "runtimeOutputDir": "~/out" } }',
      [`out/projects/shop/chats/${ID}.jsonl`]: qwenLog(cwd),
    }),
    'a log that Qwen has archived': (cwd) => ({ [`.qwen/projects/shop/chats/archive/${ID}.jsonl`]: qwenLog(cwd) }),
  }),
)('%s is imported', async (_, filesFor) => {
  const box = withFiles(filesFor);
  expect(await box.jsonAwaited('import')).toMatchObject({ imported: 1, unread: [] });
  expect(box.sc('recall', 'voucher')).toContain(ASKED);
});

test('whatever could not be read is named and counted, and a session in which nothing was said is not', async () => {
  const start = (sessionId, cwd) => copilot.row('session.start', { sessionId, context: { cwd } });
  const box = withFiles((cwd) => ({
    [ROLLOUT]: 'This is no zstd.',
    '.gemini/tmp/a/chats/session-cut.json': '{ "sessionId": ',
    '.gemini/tmp/a/chats/session-lost.json': oldGemini('a'),
    '.claude/projects/shop/headless.jsonl': lines({ type: 'turn', speaker: 'assistant' }),
    '.claude/projects/shop/idle.jsonl': lines({ type: 'file-history-snapshot' }),
    '.claude/projects/shop/empty.jsonl': '',
    [`.claude/projects/shop/${ID}.jsonl`]: `${lines({ ...claude.user(ASKED), sessionId: ID, cwd })}{"type":"user"}\n`,
    '.copilot/session-state/idle/events.jsonl': lines(start('idle', cwd), copilot.row('session.shutdown', {})),
    '.copilot/session-state/new/events.jsonl': lines(start('new', cwd), { event: 'prompt' }),
  }));

  const { imported, unread } = await box.jsonAwaited('import');

  expect(imported).toBe(1);
  expect(Object.fromEntries(unread.map(({ log, why }) => [log.split(/[\\/]/).slice(-2).join('/'), why]))).toEqual({
    [ROLLOUT.split('/').slice(-2).join('/')]: expect.stringContaining('cannot be unpacked'),
    'chats/session-cut.json': expect.stringContaining('no whole session'),
    'chats/session-lost.json': expect.stringContaining('where its session began'),
    'shop/headless.jsonl': expect.stringContaining('format'),
    [`shop/${ID}.jsonl`]: expect.stringContaining('all but 1 row'),
    'new/events.jsonl': expect.stringContaining('format'),
  });
  expect(await box.scAwaited('import')).toMatch(/5 logs could not be read[\s\S]*session-cut\.json/);
});

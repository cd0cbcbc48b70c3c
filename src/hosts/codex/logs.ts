import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { listFolder } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { Content, lenient, someText, textOf } from '../content.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { readRow } from './adapter.ts';

const MOST_LOGS = 60;

const Header = lazySchema(() =>
  z.object({
    type: z.literal('session_meta'),
    payload: z.object({
      id: z.string(),
      cwd: z.string(),
      source: z.optional(z.unknown()),
      thread_source: someText,
      forked_from_id: someText,
    }),
  }),
);
const UsageRow = lazySchema(() =>
  z.object({
    type: z.string(),
    payload: z.object({
      output: lenient(Content),
      info: lenient(
        z.object({
          last_token_usage: z.object({ input_tokens: z.number(), total_tokens: lenient(z.number()) }),
          model_context_window: lenient(z.number()),
        }),
      ),
    }),
  }),
);

export const codexFolder = (): string => resolve(process.env.CODEX_HOME || join(homeFolder(), '.codex'));

/** Logs lie in year/month/day folders and are named by time, so reverse order is newest first. */
function* logsUnder(folder: string): Generator<string> {
  for (const name of listFolder(folder).sort().reverse()) {
    if (/^\d+$/.test(name)) yield* logsUnder(join(folder, name));
    else if (/^rollout-.*\.jsonl$/.test(name)) yield join(folder, name);
  }
}

export const codexLogs: LogReader = jsonlReader({
  readRow,

  readUsage(value) {
    const row = tryParse(UsageRow, value);
    if (row?.type === 'compacted') return { compacted: true, tokens: 0 };
    const { info, output } = row?.payload ?? {};
    if (!info) return { outputSize: textOf(output).length };
    return {
      tokens: info.last_token_usage.total_tokens ?? info.last_token_usage.input_tokens,
      window: info.model_context_window,
    };
  },

  tokenLimit: ({ window }) => window,

  readHeader(row) {
    const meta = tryParse(Header, row)?.payload;
    return (
      meta && {
        id: meta.id,
        cwd: meta.cwd,
        headless: meta.source === 'exec',
        forkedFrom: meta.forked_from_id,
        subagent: meta.thread_source === 'subagent',
      }
    );
  },

  list() {
    const logs: string[] = [];
    for (const log of logsUnder(join(codexFolder(), 'sessions'))) if (logs.push(log) === MOST_LOGS) break;
    return logs;
  },

  listAll: () => ['sessions', 'archived_sessions'].flatMap((folder) => [...logsUnder(join(codexFolder(), folder))]),
  find(id) {
    for (const folder of ['sessions', 'archived_sessions']) {
      for (const log of logsUnder(join(codexFolder(), folder))) if (log.endsWith(`${id}.jsonl`)) return log;
    }
    return undefined;
  },
});

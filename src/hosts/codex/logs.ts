import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { tryStat } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { Content, lenient, textOf } from '../content.ts';
import { type JsonlFormat, jsonlReader } from '../jsonl.ts';
import { type LogReader, MAIN_LOG } from '../log.ts';
import { lookBackIn } from '../look-back.ts';
import { readRow } from './adapter.ts';
import { isSubagent, metaOf } from './header.ts';
import { pathOf } from './paths.ts';
import {
  codexFolder,
  findBeside,
  isCompressed,
  logsUnder,
  looksLikeSubagent,
  parseName,
  plainRollout,
  rolloutsOf,
  subagentsOf,
} from './rollouts.ts';
import { type ReadFile, readThread, sizeOf } from './thread.ts';

const MOST_LOGS = 60;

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

const FOLDERS = ['sessions', 'archived_sessions'];

/** One file of each thread, newest first. */
function* threadsUnder(folder: string): Generator<string> {
  const seen = new Set<string>();
  for (const log of logsUnder(join(codexFolder(), folder))) {
    const thread = parseName(log)?.thread ?? log;
    if (!seen.has(thread)) yield log;
    seen.add(thread);
  }
}

const format: JsonlFormat = {
  plainCopy: plainRollout,
  readRow: (line, carry, { lookBack }) => readRow(line, carry, lookBack),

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
    const meta = metaOf(row);
    return (
      meta && {
        id: meta.id,
        cwd: pathOf(meta.cwd),
        headless: meta.source === 'exec',
        forkedFrom: meta.forked_from_id,
        subagent: isSubagent(meta),
      }
    );
  },

  list() {
    const logs: string[] = [];
    // The approval reviewer can write many logs in one session.
    for (const log of threadsUnder('sessions'))
      if (!isCompressed(log) && !looksLikeSubagent(log) && logs.push(log) === MOST_LOGS) break;
    return logs;
  },

  listAll: () => FOLDERS.flatMap((folder) => [...threadsUnder(folder)]),
  find(id) {
    const isIts = (name: string): boolean => name.endsWith(`-${id}.jsonl`) || name.includes(`-${id}_`);
    for (const folder of FOLDERS) for (const log of logsUnder(join(codexFolder(), folder), isIts)) return log;
    return undefined;
  },
};

const oneFile = jsonlReader(format);

const readFile: ReadFile = (files, request) => {
  const lookBack = lookBackIn(files, request.cursor?.to ?? request.floor);
  const reader = jsonlReader({ ...format, readRow: (line, carry) => readRow(line, carry, lookBack) });
  return reader.read(files.at(-1) ?? '', request);
};

/** Any file of a thread names its whole log. A subagent's part is named by its file. */
export const codexLogs: LogReader = {
  ...oneFile,

  read(log, request) {
    if (request.part === MAIN_LOG) return readThread(rolloutsOf(log).map(plainRollout), request, readFile);
    const file = findBeside(log, request.part);
    return file ? readFile([plainRollout(file)], request) : undefined;
  },

  changedParts: (log, cursors) =>
    subagentsOf(log)
      .map(plainRollout)
      .filter((file) => tryStat(file)?.size !== cursors.get(basename(file))?.to)
      .map((file) => basename(file)),

  measure: (log, reach, window) => oneFile.measure(rolloutsOf(log).at(-1) ?? log, reach, window),

  stat(log) {
    if (!tryStat(log)) return undefined;
    const files = rolloutsOf(log);
    const [first, last] = [files[0], files.at(-1)].map((file) => oneFile.stat(file ?? log));
    return (
      first && last && { end: sizeOf(files.map(plainRollout)), createdAt: first.createdAt, writtenAt: last.writtenAt }
    );
  },
};

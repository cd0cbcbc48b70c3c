import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { listFolder, tryStat } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { readRow, readUsage } from './adapter.ts';

/** The share of the prompt's limit at which it begins to compact. */
const COMPACTS_AT = 0.8;

const Header = lazySchema(() =>
  z.object({
    type: z.literal('session.start'),
    data: z.object({ sessionId: z.string(), context: z.object({ cwd: z.string() }) }),
  }),
);

const logsFolder = (): string => resolve(process.env.COPILOT_HOME || join(homeFolder(), '.copilot'), 'session-state');
export const logOf = (id: string): string => join(logsFolder(), id, 'events.jsonl');
const listAll = (): string[] => listFolder(logsFolder()).map(logOf);

export const copilotLogs: LogReader = jsonlReader({
  readRow,
  readUsage,
  tokenLimit: ({ window }) => window && Math.round(window * COMPACTS_AT),
  readHeader(row) {
    const data = tryParse(Header, row)?.data;
    return data && { id: data.sessionId, cwd: data.context.cwd, headless: false };
  },
  // Only a log's first row says where it began.
  list: listAll,
  listAll,
  find: (id) => (tryStat(logOf(id)) ? logOf(id) : undefined),
});

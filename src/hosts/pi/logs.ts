import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { listFolder } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { readRow, readUsage } from './adapter.ts';

/** pi compacts this far short of the window. */
const RESERVE = 16_384;

const Header = lazySchema(() => z.object({ type: z.literal('session'), id: z.string(), cwd: z.string() }));

const logsIn = (folder: string): string[] =>
  listFolder(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name));

function logsUnder(isWanted: (folderName: string) => boolean): string[] {
  const { PI_CODING_AGENT_DIR: agent, PI_CODING_AGENT_SESSION_DIR: forAllProjects } = process.env;
  if (forAllProjects) return logsIn(resolve(forAllProjects));
  const sessions = resolve(agent || join(homeFolder(), '.pi', 'agent'), 'sessions');
  return listFolder(sessions)
    .filter(isWanted)
    .flatMap((name) => logsIn(join(sessions, name)));
}

export const piLogs: LogReader = jsonlReader({
  readRow,
  readUsage,
  tokenLimit: ({ window }) => (window && window > RESERVE ? window - RESERVE : undefined),
  readHeader(row) {
    const header = tryParse(Header, row);
    return header && { id: header.id, cwd: header.cwd, headless: false };
  },
  list(folders) {
    const names = folders.map((folder) => `--${folder.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}`);
    return logsUnder((name) => names.some((wanted) => name.startsWith(wanted)));
  },
  listAll: () => logsUnder(() => true),
  find: (id) => logsUnder(() => true).find((log) => log.endsWith(`_${id}.jsonl`)),
});

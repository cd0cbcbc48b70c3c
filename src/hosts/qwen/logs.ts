import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { listFolder, tryStat } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { readRow, readUsage } from './adapter.ts';

/** Its rows are Claude Code's, but for the `parts`. */
const Header = lazySchema(() =>
  z.object({ sessionId: z.string(), cwd: z.string(), message: z.object({ parts: z.array(z.unknown()) }) }),
);

function chatFolders(isWanted: (projectName: string) => boolean = () => true): string[] {
  const { QWEN_RUNTIME_DIR, QWEN_HOME } = process.env;
  const projects = resolve(QWEN_RUNTIME_DIR || QWEN_HOME || join(homeFolder(), '.qwen'), 'projects');
  return listFolder(projects)
    .filter(isWanted)
    .map((name) => join(projects, name, 'chats'));
}

const logsIn = (folder: string): string[] =>
  listFolder(folder)
    .filter((name) => /^[\w-]+\.jsonl$/.test(name))
    .map((name) => join(folder, name));

export const qwenLogs: LogReader = jsonlReader({
  readRow,
  readUsage,
  tokenLimit: ({ window }) => window,
  readHeader(row) {
    const header = tryParse(Header, row);
    return header && { id: header.sessionId, cwd: header.cwd, headless: false };
  },
  list(folders) {
    const names = folders.map((folder) => folder.replace(/[^A-Za-z0-9]/g, '-').toLowerCase());
    return chatFolders((name) => names.some((wanted) => name.toLowerCase().startsWith(wanted))).flatMap(logsIn);
  },
  listAll: () => chatFolders().flatMap(logsIn),
  find: (id) =>
    chatFolders()
      .map((folder) => join(folder, `${id}.jsonl`))
      .find((log) => tryStat(log)),
});

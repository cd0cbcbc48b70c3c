import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { listFolder, tryStat } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { configuredFolders, logsIn } from '../log-folders.ts';
import { readRow, readUsage } from './adapter.ts';

/** Its rows are Claude Code's, but for the `parts`. */
const Header = lazySchema(() =>
  z.object({ sessionId: z.string(), cwd: z.string(), message: z.object({ parts: z.array(z.unknown()) }) }),
);

const OutputFolder = lazySchema(() =>
  z.pipe(
    z.object({ advanced: z.object({ runtimeOutputDir: z.string() }) }),
    z.transform(({ advanced }) => advanced.runtimeOutputDir),
  ),
);

/** It compacts at this share of the window, or this far short of it if that comes first. */
const COMPACTS_AT = 0.85;
const RESERVE = 33_000;

function chatFolders(projects = [process.cwd()], isWanted: (projectName: string) => boolean = () => true): string[] {
  const { QWEN_RUNTIME_DIR, QWEN_HOME } = process.env;
  const home = resolve(QWEN_HOME || join(homeFolder(), '.qwen'));
  const files = { user: join(home, 'settings.json'), project: '.qwen/settings.json' };
  const roots = new Set([resolve(QWEN_RUNTIME_DIR || home), ...configuredFolders(OutputFolder, files, projects)]);
  return [...roots].flatMap((root) =>
    listFolder(join(root, 'projects'))
      .filter(isWanted)
      .flatMap((name) => ['chats', 'chats/archive'].map((folder) => join(root, 'projects', name, folder))),
  );
}

export const qwenLogs: LogReader = jsonlReader({
  readRow,
  readUsage,
  tokenLimit: ({ window }) =>
    window && Math.round(Math.min(window * COMPACTS_AT, window > RESERVE ? window - RESERVE : window)),
  readHeader(row) {
    const header = tryParse(Header, row);
    return header && { id: header.sessionId, cwd: header.cwd, headless: false };
  },
  list(folders) {
    const names = folders.map((folder) => folder.replace(/[^A-Za-z0-9]/g, '-').toLowerCase());
    return chatFolders(folders, (name) => names.some((wanted) => name.toLowerCase().startsWith(wanted))).flatMap(
      logsIn,
    );
  },
  listAll: () => chatFolders().flatMap(logsIn),
  find: (id) =>
    chatFolders()
      .map((folder) => join(folder, `${id}.jsonl`))
      .find((log) => tryStat(log)),
});

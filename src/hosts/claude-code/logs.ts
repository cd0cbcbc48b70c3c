import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { listFolder, tryStat } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { claudeFolder } from '../../system/user-folders.ts';
import { someText } from '../content.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { readRow } from './adapter.ts';
import { readUsage, tokenLimit } from './usage.ts';

const LONGEST_FOLDER_NAME = 200;

const Header = lazySchema(() =>
  z.object({
    type: z.enum(['user', 'assistant']),
    message: z.object({}),
    cwd: z.catch(z.string(), ''),
    sessionId: someText,
    entrypoint: someText,
  }),
);

const logsFolder = (): string => join(claudeFolder(), 'projects');
const listLogs = (folder: string): string[] => listFolder(folder).filter((name) => name.endsWith('.jsonl'));

/** The name of the folder that holds the logs of sessions begun in `folder`. Longer names end in a hash. */
const logFolderName = (folder: string): string => folder.replace(/[^A-Za-z0-9]/g, '-').slice(0, LONGEST_FOLDER_NAME);

export const projectFolder = (root: string): string => join(logsFolder(), logFolderName(root));

/** Whether a log is filed under this folder, or under one inside it. */
const isFiledUnder = (log: string, folder: string): boolean => basename(dirname(log)).startsWith(logFolderName(folder));

/** A work tree may lie inside the main one, whose name is then the start of its own. */
export const hasMovedLog = (log: string, origin: string, here: string): boolean =>
  isFiledUnder(log, here) && !(origin.length > here.length && isFiledUnder(log, origin));

const logsUnder = (isWanted: (folderName: string) => boolean): string[] =>
  listFolder(logsFolder())
    .filter(isWanted)
    .map((name) => join(logsFolder(), name))
    .flatMap((folder) =>
      listLogs(folder)
        .filter((name) => !name.startsWith('agent-'))
        .map((name) => join(folder, name)),
    );

export const claudeLogs: LogReader = jsonlReader({
  readRow,
  readUsage,
  tokenLimit,

  readHeader(row, log) {
    const header = tryParse(Header, row);
    const name = basename(log, '.jsonl');
    // A fork copies rows with their old id, so a file that is named by an id is right.
    const id = /^[\da-f-]{36}$/.test(name) ? name : (header?.sessionId ?? name);
    return header && { id, cwd: header.cwd, headless: header.entrypoint === 'sdk-cli' };
  },

  subagents: {
    folder: (log) => join(log.replace(/\.jsonl$/, ''), 'subagents'),
    list(folder) {
      // A workflow's agents are logged in a folder for each run.
      const runs = listFolder(join(folder, 'workflows')).map((run) => `workflows/${run}/`);
      return ['', ...runs]
        .flatMap((run) => listLogs(join(folder, run)).map((name) => run + name))
        .filter((name) => !name.includes('agent-acompact'))
        .sort();
    },
  },

  list(folders) {
    const names = folders.map(logFolderName);
    return logsUnder((name) => names.some((wanted) => name.startsWith(wanted)));
  },
  listAll: () => logsUnder(() => true),
  find: (id) =>
    listFolder(logsFolder())
      .map((name) => join(logsFolder(), name, `${id}.jsonl`))
      .find((log) => tryStat(log)),
});

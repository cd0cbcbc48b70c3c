import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { isInside, listFolder, readBytes } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { someText } from '../content.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { readRow, readUsage } from './adapter.ts';

/** The window is not logged. It is 1,048,576 tokens, and compaction starts at half. */
const COMPACTS_AT = 524_288;

const Header = lazySchema(() => z.object({ sessionId: z.string(), projectHash: z.string(), kind: someText }));

/** A log does not say where its session began, but its project's folder does. */
const rootOf = (project: string): string => String(readBytes(join(project, '.project_root')) ?? '').trim();

function logsUnder(isWanted: (project: string) => boolean = () => true): string[] {
  const projects = join(process.env.GEMINI_CLI_HOME || homeFolder(), '.gemini', 'tmp');
  return listFolder(projects)
    .map((name) => join(projects, name))
    .filter(isWanted)
    .flatMap((project) => listFolder(join(project, 'chats')).map((name) => join(project, 'chats', name)))
    .filter((log) => /^session-.*\.jsonl$/.test(basename(log)));
}

export const geminiLogs: LogReader = jsonlReader({
  readRow,
  readUsage,
  tokenLimit: () => COMPACTS_AT,
  readHeader(row, log) {
    const header = tryParse(Header, row);
    if (!header) return undefined;
    const subagent = header.kind === 'subagent';
    return { id: header.sessionId, cwd: rootOf(dirname(dirname(log))), headless: false, subagent };
  },
  list: (folders) => logsUnder((project) => folders.some((folder) => isInside(folder, rootOf(project) || project))),
  listAll: () => logsUnder(),
  // A resume leaves a stub under a later name, so the first is the log.
  find: (id) =>
    logsUnder()
      .sort()
      .find((log) => log.endsWith(`-${id.slice(0, 8)}.jsonl`) && geminiLogs.header(log, false)?.id === id),
});

import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../../errors.ts';
import { rootAround } from '../../store/project.ts';
import { isInside, listFolder, readBytes, tryStat } from '../../system/files.ts';
import { sha256 } from '../../system/hash.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { someText } from '../content.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { plainCopy } from '../plain-copy.ts';
import { readRow, readUsage } from './adapter.ts';

/** The window is not logged. It is 1,048,576 tokens, and compaction starts at half. */
const COMPACTS_AT = 524_288;

const Header = lazySchema(() => z.object({ sessionId: z.string(), projectHash: z.string(), kind: someText }));

const WholeLog = lazySchema(() => z.looseObject({ messages: z.array(z.unknown()) }));

/** Older versions wrote one object, with the header's fields and all the messages. */
function asRows(bytes: Buffer): string {
  const whole = tryParse(WholeLog, parseJson(bytes));
  if (!whole) throw new Failure('it is no whole session of Gemini CLI');
  const { messages, ...header } = whole;
  return [header, ...messages].map((row) => `${JSON.stringify(row)}\n`).join('');
}

/** A log does not say where its session began, but its project's folder does. */
const rootOf = (project: string): string => String(readBytes(join(project, '.project_root')) ?? '').trim();

/** Older versions have only a hash of the path, which we can tell for where we run. */
const folderWithHash = (hash: string): string =>
  [process.cwd(), rootAround(process.cwd())].find((folder) => sha256(folder) === hash) ?? '';

function logsUnder(isWanted: (project: string) => boolean = () => true): string[] {
  const projects = join(process.env.GEMINI_CLI_HOME || homeFolder(), '.gemini', 'tmp');
  return (
    listFolder(projects)
      .map((name) => join(projects, name))
      .filter(isWanted)
      .flatMap((project) => listFolder(join(project, 'chats')).map((name) => join(project, 'chats', name)))
      .filter((log) => /^session-.*\.jsonl?$/.test(basename(log)))
      // A resume converts an older log, and leaves it beside the new one.
      .filter((log) => !tryStat(`${log}l`))
  );
}

export const geminiLogs: LogReader = jsonlReader({
  plainCopy: (log) => (log.endsWith('.json') ? plainCopy(log, asRows) : log),
  readRow,
  readUsage,
  tokenLimit: () => COMPACTS_AT,
  readHeader(row, log) {
    const header = tryParse(Header, row);
    if (!header) return undefined;
    const subagent = header.kind === 'subagent';
    const cwd = rootOf(dirname(dirname(log))) || folderWithHash(header.projectHash);
    return { id: header.sessionId, cwd, headless: false, subagent };
  },
  list: (folders) =>
    logsUnder((project) => folders.some((folder) => isInside(folder, rootOf(project) || project))).filter((log) =>
      log.endsWith('.jsonl'),
    ),
  listAll: () => logsUnder(),
  // A resume leaves a stub under a later name, so the first is the log.
  find: (id) =>
    logsUnder()
      .sort()
      .find((log) => log.includes(`-${id.slice(0, 8)}.json`) && geminiLogs.header(log, false)?.id === id),
});

import { join } from 'node:path';
import * as z from 'zod/mini';
import { listFolder } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { someText } from '../content.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { logsIn } from '../log-folders.ts';
import { readRow } from './adapter.ts';

const Header = lazySchema(() =>
  z.object({
    type: z.literal('session_start'),
    id: z.string(),
    cwd: z.string(),
    parent: someText,
    callingSessionId: someText,
  }),
);
const Compaction = lazySchema(() => z.object({ type: z.literal('compaction_state') }));

function logsUnder(isWanted: (folderName: string) => boolean = () => true): string[] {
  const sessions = join(process.env.FACTORY_HOME_OVERRIDE || homeFolder(), '.factory', 'sessions');
  return listFolder(sessions)
    .filter(isWanted)
    .flatMap((name) => logsIn(join(sessions, name)));
}

export const droidLogs: LogReader = jsonlReader({
  readRow,
  // Its logs have no token counts.
  readUsage: (row) => tryParse(Compaction, row) && { compacted: true },
  tokenLimit: () => undefined,
  readHeader(row) {
    const header = tryParse(Header, row);
    if (!header) return undefined;
    const { id, cwd, parent, callingSessionId } = header;
    return { id, cwd, headless: false, forkedFrom: parent, subagent: callingSessionId !== undefined };
  },
  list: (folders) => logsUnder((name) => folders.some((folder) => name.includes(folder.replace(/:?[/\\]+/g, '-')))),
  listAll: () => logsUnder(),
  find: (id) => logsUnder().find((log) => log.endsWith(`${id}.jsonl`)),
});

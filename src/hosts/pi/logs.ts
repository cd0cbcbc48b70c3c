import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { listFolder } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { configuredFolders, logsIn } from '../log-folders.ts';
import { readRow, readUsage } from './adapter.ts';

/** pi compacts this far short of the window. */
const RESERVE = 16_384;

const Header = lazySchema(() => z.object({ type: z.literal('session'), id: z.string(), cwd: z.string() }));

const SessionFolder = lazySchema(() =>
  z.pipe(
    z.object({ sessionDir: z.string() }),
    z.transform(({ sessionDir }) => sessionDir),
  ),
);

function logsUnder(projects = [process.cwd()], isWanted: (folderName: string) => boolean = () => true): string[] {
  const { PI_CODING_AGENT_DIR, PI_CODING_AGENT_SESSION_DIR: forAllProjects } = process.env;
  const agent = resolve(PI_CODING_AGENT_DIR || join(homeFolder(), '.pi', 'agent'));
  const files = { user: join(agent, 'settings.json'), project: '.pi/settings.json' };
  const folders = new Set([
    ...listFolder(join(agent, 'sessions'))
      .filter(isWanted)
      .map((name) => join(agent, 'sessions', name)),
    ...(forAllProjects ? [resolve(forAllProjects)] : []),
    ...configuredFolders(SessionFolder, files, projects),
  ]);
  return [...folders].flatMap(logsIn);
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
    return logsUnder(folders, (name) => names.some((wanted) => name.startsWith(wanted)));
  },
  listAll: () => logsUnder(),
  find: (id) => logsUnder().find((log) => log.endsWith(`_${id}.jsonl`)),
});

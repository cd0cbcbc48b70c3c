import { appendFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { namesIn, readBytes, statOf } from '../../system/files.ts';
import { fit, parseJson } from '../../system/json.ts';
import { identify } from '../../system/processes.ts';
import { claudeFolder } from '../../system/user-folders.ts';
import { later } from '../../text/later.ts';
import { shellWord } from '../../text/quoting.ts';
import { someText } from '../content.ts';
import type { Host } from '../host.ts';
import { readRow } from './adapter.ts';
import { limitOf, pressureOf } from './pressure.ts';

const LONGEST_FOLDER_NAME = 200;
const Header = later(() =>
  z.object({
    type: z.enum(['user', 'assistant']),
    message: z.object({}),
    cwd: z.catch(z.string(), ''),
    sessionId: someText,
    entrypoint: someText,
  }),
);

const LiveSession = later(() => z.object({ sessionId: z.string(), procStart: someText }));

const logsFolder = (): string => join(claudeFolder(), 'projects');
const logsIn = (folder: string): string[] =>
  namesIn(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name));

/** The name of the folder that holds the logs of sessions begun in `folder`. Longer names end in a hash. */
export const logFolderName = (folder: string): string =>
  folder.replace(/[^A-Za-z0-9]/g, '-').slice(0, LONGEST_FOLDER_NAME);

export const claudeCode: Host = {
  name: 'claude',
  measure: (text) => text.length,
  takesSummaryRequest: true,
  endsSessionsLate: false,
  readRow,
  pressureOf,
  limitOf,

  headerOf(row, log) {
    const header = fit(Header, row);
    const name = basename(log, '.jsonl');
    // A fork copies rows with their old id, so a file that is named by an id is right.
    const id = /^[\da-f-]{36}$/.test(name) ? name : (header?.sessionId ?? name);
    return header && { id, cwd: header.cwd, headless: header.entrypoint === 'sdk-cli' };
  },

  subagentLogs: (log) =>
    logsIn(join(log.replace(/\.jsonl$/, ''), 'subagents'))
      .filter((path) => !path.includes('agent-acompact'))
      .sort(),

  logsFor(folders) {
    const names = folders.map(logFolderName);
    return namesIn(logsFolder())
      .filter((name) => names.some((wanted) => name.startsWith(wanted)))
      .flatMap((name) => logsIn(join(logsFolder(), name)))
      .filter((log) => !basename(log).startsWith('agent-'));
  },

  findLog: (id) =>
    namesIn(logsFolder())
      .map((name) => join(logsFolder(), name, `${id}.jsonl`))
      .find((log) => statOf(log)),

  isRunning(id) {
    const folder = join(claudeFolder(), 'sessions');
    return namesIn(folder)
      .filter((name) => /^\d+\.json$/.test(name))
      .some((name) => {
        const live = fit(LiveSession, parseJson(readBytes(join(folder, name)) ?? ''));
        const host = live?.sessionId === id ? identify(Number.parseInt(name, 10)) : undefined;
        // A crash leaves the file behind, and its process id may have been reused.
        return host !== undefined && (process.platform !== 'linux' || host.started === live?.procStart);
      });
  },

  caller() {
    const { CLAUDE_CODE_ENTRYPOINT, CLAUDE_CODE_SESSION_ATTENDED, CLAUDE_PROJECT_DIR } = process.env;
    const headless = CLAUDE_CODE_SESSION_ATTENDED
      ? CLAUDE_CODE_SESSION_ATTENDED === '0'
      : CLAUDE_CODE_ENTRYPOINT
        ? CLAUDE_CODE_ENTRYPOINT === 'sdk-cli'
        : undefined;
    return { headless, startFolder: CLAUDE_PROJECT_DIR || undefined };
  },

  holder(known) {
    const pid = Number(process.env.CLAUDE_PID);
    // On macOS this spares every Stop a run of `ps`.
    return known?.pid === pid ? known : identify(pid);
  },

  extendPath(launcher) {
    const file = process.env.CLAUDE_ENV_FILE;
    // Git Bash, which runs the model's commands on Windows, spells C:\a as /c/a.
    const folder = dirname(launcher).replace(
      /^([A-Za-z]):(.*)/,
      (_, drive: string, rest: string) => `/${drive.toLowerCase()}${rest.replaceAll('\\', '/')}`,
    );
    const line = `export PATH=${shellWord(folder)}:"$PATH"\n`;
    const present = (file && readBytes(file)?.toString()) || '';
    if (file && !present.includes(line)) appendFileSync(file, /[^\n]$/.test(present) ? `\n${line}` : line);
  },
};

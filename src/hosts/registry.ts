import type { Source } from '../session/records.ts';
import { MEGABYTE, withFile } from '../system/files.ts';
import { parseJson } from '../system/json.ts';
import { readLines } from '../system/lines.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import type { Host, LogHeader } from './host.ts';

export const HOSTS: Host[] = [codex, claudeCode];
// The header is nearly always in the first, which keeps a search through many logs cheap.
const HEADER_REACHES = [MEGABYTE / 16, 64 * MEGABYTE];

export const hostNamed = (source: Source): Host | undefined => HOSTS.find((host) => host.name === source);

/** Whose log this is, and of which session, from its first rows. */
export function identifyLog(log: string): (LogHeader & { host: Host }) | undefined {
  return withFile(log, (fd, { size }) => {
    for (const reach of HEADER_REACHES) {
      for (const { bytes } of readLines(fd, 0, Math.min(size, reach))) {
        const row = parseJson(bytes);
        for (const host of HOSTS) {
          const header = host.headerOf(row, log);
          if (header) return { ...header, host };
        }
      }
    }
    return undefined;
  });
}

/** The sessions that the environment of a model-run command names. One host started from another inherits its variable. */
export function sessionsInEnvironment(): { host: Host; id: string }[] {
  const { CLAUDE_CODE_SESSION_ID, CODEX_SESSION_ID, CODEX_THREAD_ID } = process.env;
  const named = [
    { host: codex, id: CODEX_SESSION_ID || CODEX_THREAD_ID },
    { host: claudeCode, id: CLAUDE_CODE_SESSION_ID },
  ];
  return named.flatMap(({ host, id }) => (id ? [{ host, id }] : []));
}

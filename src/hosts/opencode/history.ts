import { utimesSync } from 'node:fs';
import * as z from 'zod/mini';
import { SessionId } from '../../journal/records.ts';
import { tryStat } from '../../system/files.ts';
import { lenient, someText } from '../content.ts';
import { type Flavour, logOf } from './log-format.ts';
import { LogWriter } from './log-writer.ts';
import { Message, Part } from './messages.ts';

/** The person's first prompt waits while these are copied. */
const MOST_EARLIER = 20;

/** As much of OpenCode's client as we use. */
export interface Client {
  session: Record<'get' | 'list' | 'messages', (request?: object) => Promise<{ data?: unknown }>>;
  tui: { showToast(request: object): Promise<unknown> };
}

export const SessionInfo = z.object({
  id: SessionId,
  parentID: someText,
  directory: z.string(),
  time: z.object({ updated: z.number() }),
  /** Set by `/undo`, until `/redo` or the next prompt. */
  revert: lenient(z.object({ messageID: z.string() })),
});
export type SessionInfo = z.infer<typeof SessionInfo>;

const History = z.array(z.object({ info: Message, parts: z.array(Part) }));

/** Brings a session's log up to date with what it did while our plugin was not there. Returns whether it has a past. */
export async function ensureLog(
  client: Client,
  host: Flavour,
  session: SessionInfo,
  headless: boolean,
): Promise<boolean> {
  const { id, directory, time, revert } = session;
  // A time that was set on a file can come back a fraction short.
  const loggedUntil = tryStat(logOf(host, id))?.mtime.getTime();
  if (loggedUntil !== undefined && loggedUntil >= time.updated) return true;
  const history = History.parse((await client.session.messages({ path: { id } })).data);
  const writer = new LogWriter(host, id);
  if (loggedUntil === undefined) writer.begin(directory, headless);
  for (const { info, parts } of history) {
    if (info.id === revert?.messageID) break;
    if (info.time.created <= (loggedUntil ?? 0)) continue;
    writer.noteMessage(info);
    for (const part of parts) writer.notePart(part);
    writer.closeMessage(info);
  }
  utimesSync(logOf(host, id), new Date(), new Date(time.updated));
  return loggedUntil !== undefined || history.length > 0;
}

/** Logs for the project's latest sessions from before the install, so that a start and `import` find them. */
export async function logEarlierSessions(client: Client, host: Flavour, current: string): Promise<void> {
  const earlier = z
    .array(SessionInfo)
    .parse((await client.session.list()).data)
    .filter(({ id, parentID }) => id !== current && !parentID)
    .sort((a, b) => b.time.updated - a.time.updated);
  for (const session of earlier.slice(0, MOST_EARLIER)) await ensureLog(client, host, session, false);
}

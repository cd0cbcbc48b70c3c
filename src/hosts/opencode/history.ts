import { existsSync, utimesSync } from 'node:fs';
import * as z from 'zod/mini';
import { SessionId } from '../../journal/records.ts';
import { someText } from '../content.ts';
import { logOf } from './log-format.ts';
import { LogWriter, Message, Part } from './log-writer.ts';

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
});
export type SessionInfo = z.infer<typeof SessionInfo>;

const History = z.array(z.object({ info: Message, parts: z.array(Part) }));

/** Gives a session its log, with what it did before our plugin saw it. Returns whether it has a past. */
export async function ensureLog(client: Client, session: SessionInfo, headless: boolean): Promise<boolean> {
  const { id, directory, time } = session;
  if (existsSync(logOf(id))) return true;
  const history = History.parse((await client.session.messages({ path: { id } })).data);
  const writer = new LogWriter(id);
  writer.begin(directory, headless);
  for (const { info, parts } of history) {
    writer.noteMessage(info);
    for (const part of parts) writer.notePart(part);
    writer.closeMessage(info);
  }
  utimesSync(logOf(id), new Date(), new Date(time.updated));
  return history.length > 0;
}

/** Logs for the project's latest sessions from before the install, so that a start and `import` find them. */
export async function logEarlierSessions(client: Client, current: string): Promise<void> {
  const earlier = z
    .array(SessionInfo)
    .parse((await client.session.list()).data)
    .filter(({ id, parentID }) => id !== current && !parentID)
    .sort((a, b) => b.time.updated - a.time.updated);
  for (const session of earlier.slice(0, MOST_EARLIER)) await ensureLog(client, session, false);
}

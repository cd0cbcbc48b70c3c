import type { Clearing } from '../facts/clearings.ts';
import type { LogReader } from '../hosts/log.ts';
import { MAIN_LOG } from '../hosts/log.ts';
import { MEGABYTE } from '../system/files.ts';
import { shortHash } from '../text/words.ts';
import type { SessionEvent } from './events.ts';
import { sanitizeEvent } from './sanitize.ts';
import type { Session } from './session.ts';

export interface LogSource {
  reader: LogReader;
  log: string;
  /** What was cleared must not come back from the log. */
  clearing?: Clearing;
  /** Sessions that were cleared alone. A log that has one's first message is a fork of it. */
  dropped?: { at: number; began?: number }[];
}

export interface IngestResult {
  /** How much of the log the deadline left unread. */
  unread: number;
  /** There were rows, and none of them was one that we know. */
  unrecognised: boolean;
}

/** In a cleared session, later events of these types would repeat what was cleared. */
const RETELLINGS = ['summary', 'title', 'recap', 'pull-request'];

function fingerprint(event: SessionEvent): string {
  // Older journals have none of the keys that are left out here.
  const keys = Object.keys(event).filter((key) => key !== 'row' && key !== 'evidence' && key !== 'output');
  const text = JSON.stringify(event, keys.sort());
  return shortHash(text, 7) + text.length;
}

/** Where `clear` left a log. Where that position is not known, events are told apart by their time. */
function afterClearing(
  { reader, log, clearing, dropped = [] }: LogSource,
  part: string,
): { floor: number; isCleared(event: SessionEvent): boolean } {
  const stats = (clearing || dropped.length) && reader.stat(log);
  if (!stats) return { floor: 0, isCleared: () => false };
  const clearedTo = clearing?.end;
  const isPositionKnown = part === MAIN_LOG && clearedTo !== undefined && clearedTo <= stats.end;
  // A fork is a new log with the old one's rows, which keep their times.
  let notBefore = isPositionKnown ? -1 : (clearing?.at ?? -1);
  let holdsCleared = clearedTo !== undefined;
  return {
    floor: isPositionKnown ? clearedTo : 0,
    isCleared({ at, type }) {
      if (type === 'person')
        notBefore = Math.max(notBefore, dropped.find(({ began }) => at > 0 && began === at)?.at ?? -1);
      const isOld = at > 0 && at <= notBefore;
      holdsCleared ||= isOld;
      return isOld || (holdsCleared && RETELLINGS.includes(type));
    },
  };
}

/** V8 grows its heap for as long as reading goes on, so one hook reads at most this much, and the next goes on. */
const MOST_PER_HOOK = 112 * MEGABYTE;

function ingestPart(
  session: Session,
  source: LogSource,
  part: string,
  deadline: number,
  tailOnly = false,
): IngestResult {
  const { floor, isCleared } = afterClearing(source, part);
  const rows = { known: 0, unknown: 0 };
  const result = (unread: number): IngestResult => ({ unread, unrecognised: rows.known === 0 && rows.unknown > 1 });
  let asked = session.state.lastReply?.text;
  let seen: Set<string> | undefined;
  let stopAt: number | undefined;
  for (;;) {
    const chunk = source.reader.read(source.log, { part, cursor: session.cursors.get(part), floor, tailOnly });
    if (!chunk) return result(0);
    rows.known += chunk.knownRows;
    rows.unknown += chunk.unknownRows;
    session.unknownRows += chunk.unknownRows;
    if (chunk.mayRepeat) seen ??= new Set(Array.from(session.storedEvents(), fingerprint));
    const events: SessionEvent[] = [];
    const knownRows = new Set(session.state.rows);
    for (const raw of chunk.events) {
      if (raw.row && knownRows.has(raw.row)) continue;
      if (raw.row) knownRows.add(raw.row);
      const event = sanitizeEvent(raw, session.project.redact, asked);
      if (event.type === 'reply') asked = event.text;
      if (!isCleared(raw) && !(chunk.mayRepeat && seen?.has(fingerprint(event)))) events.push(event);
    }
    // If a racing process journalled this stretch first, our batch is skipped, and we go on from theirs.
    const isAccepted = session.commit({ cursor: chunk.cursor, events });
    if (isAccepted && !chunk.remaining) return result(0);
    stopAt ??= session.project.isInHook ? chunk.remaining - MOST_PER_HOOK : -1;
    if (Date.now() > deadline || chunk.remaining <= stopAt) return result(chunk.remaining);
  }
}

/** Journals what is new in a session's log and in its subagents' logs, until `deadline`. Progress is kept. */
export function ingest(session: Session, source: LogSource, deadline: number): IngestResult {
  const result = ingestPart(session, source, MAIN_LOG, deadline);
  for (const part of source.reader.changedParts(source.log, session.cursors))
    if (Date.now() < deadline) ingestPart(session, source, part, deadline);
  session.unread = result.unread;
  session.tail = undefined;
  if (result.unread) {
    const tail = session.scratchCopy();
    ingestPart(tail, source, MAIN_LOG, Number.POSITIVE_INFINITY, true);
    session.tail = tail;
  }
  return result;
}

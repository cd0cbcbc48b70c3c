import { basename } from 'node:path';
import type { Host } from '../hosts/host.ts';
import { admit } from '../session/admit.ts';
import type { SessionEvent } from '../session/events.ts';
import { tuneForReading } from '../system/engine.ts';
import { MEGABYTE, readRange, statOf, withFile } from '../system/files.ts';
import { readLines } from '../system/lines.ts';
import { label } from '../text/words.ts';
import type { Cursor } from './journal.ts';
import type { Clearing } from './marks.ts';
import type { Session } from './session.ts';

const MAIN = 'main';
const MARKED_BYTES = 256;
const BATCH_EVENTS = 400;
const BATCH_TEXT = 200_000;
/** The deadline is looked at after each batch. */
const BATCH_BYTES = 4 * MEGABYTE;
const TAIL = 2 * MEGABYTE;

export interface Source {
  host: Host;
  log: string;
  /** What was cleared must not come back from the log. */
  clearing?: Clearing;
}

export interface Progress {
  /** Bytes that the deadline left unread. */
  unread: number;
  /** There were rows, and none of them was one that we know. */
  unrecognised: boolean;
}

const markOf = (fd: number, to: number): string =>
  label(
    readRange(fd, 0, Math.min(to, MARKED_BYTES)).toString('latin1') +
      readRange(fd, Math.max(0, to - MARKED_BYTES), to).toString('latin1'),
    7,
  );

function fingerprintOf(event: SessionEvent): string {
  const text = JSON.stringify(event, Object.keys(event).sort());
  return label(text, 7) + text.length;
}

/** Where to read from: the saved offset, or the start again if the bytes before it are not what they were. */
function startOf(session: Session, name: string, fd: number, size: number, floor: number): Omit<Cursor, 'to' | 'mark'> {
  const known = session.cursors.get(name);
  if (!known) return { log: name, epoch: 0, from: floor, carry: {} };
  if (known.to <= size && known.mark === markOf(fd, known.to)) return { ...known, from: known.to };
  return { log: name, epoch: known.epoch + 1, from: floor, repeatsUntil: size, carry: {} };
}

function ingestLog(
  session: Session,
  { host, log, clearing }: Source,
  name: string,
  deadline: number,
  tailOnly = false,
): Progress {
  const progress = withFile(log, (fd, { size, birthtimeMs }): Progress => {
    const clearedTo = clearing?.logs[session.id];
    const isOffsetKnown = name === MAIN && clearedTo !== undefined && clearedTo <= size;
    const notBefore =
      clearing && !isOffsetKnown && (clearedTo !== undefined || birthtimeMs <= clearing.at) ? clearing.at : -1;
    // A later summary of a cleared session would repeat what was cleared.
    const isCleared = (event: SessionEvent): boolean =>
      (event.at > 0 && event.at <= notBefore) || (event.type === 'summary' && clearedTo !== undefined);
    const rows = { known: 0, strange: 0 };
    let asked = session.state.lastReply?.text;
    let seen: Set<string> | undefined;
    for (;;) {
      const start = startOf(session, name, fd, size, isOffsetKnown ? clearedTo : 0);
      if (tailOnly) start.from = Math.max(start.from, size - TAIL);
      if (!rows.known) tuneForReading(size - start.from);
      const mayRepeat = start.from < (start.repeatsUntil ?? 0);
      if (mayRepeat) seen ??= new Set(Array.from(session.events(), fingerprintOf));
      const carry = new Map(Object.entries(start.carry));
      const events: SessionEvent[] = [];
      let to = start.from;
      let text = 0;
      let isFull = false;
      for (const { bytes, end } of readLines(fd, start.from, size)) {
        const reading = bytes.length > 1 ? host.readRow(bytes, carry, name !== MAIN) : 'idle';
        to = end;
        if (reading === 'strange') rows.strange++;
        else if (reading !== 'idle') {
          rows.known++;
          for (const event of reading) {
            const admitted = admit(event, session.project.redact, asked);
            if (admitted.type === 'reply') asked = admitted.text;
            if (isCleared(event) || (mayRepeat && seen?.has(fingerprintOf(admitted)))) continue;
            events.push(admitted);
            text += 'text' in admitted ? (admitted.text?.length ?? 0) : 0;
          }
        }
        isFull = events.length >= BATCH_EVENTS || text >= BATCH_TEXT || to - start.from >= BATCH_BYTES;
        if (isFull) break;
      }
      if (to > start.from)
        session.commit({ cursor: { ...start, to, mark: markOf(fd, to), carry: Object.fromEntries(carry) }, events });
      const unrecognised = rows.known === 0 && rows.strange > 1;
      // If a racing process journalled other bytes first, our batch was skipped, and we go on from theirs.
      const reached = session.cursors.get(name)?.to ?? to;
      if (to === start.from || (!isFull && reached >= to)) return { unread: 0, unrecognised };
      if (Date.now() > deadline) return { unread: Math.max(0, size - reached), unrecognised };
    }
  });
  return progress ?? { unread: 0, unrecognised: false };
}

/** Journals what is new in a session's log and in its subagents' logs, until `deadline`. Progress is kept. */
export function ingest(session: Session, source: Source, deadline: number): Progress {
  const progress = ingestLog(session, source, MAIN, deadline);
  for (const log of source.host.subagentLogs(source.log)) {
    const name = basename(log);
    if (Date.now() < deadline && statOf(log)?.size !== session.cursors.get(name)?.to)
      ingestLog(session, { ...source, log }, name, deadline);
  }
  return progress;
}

/** The session with the end of its log folded in, for when the deadline left the middle unread. Stores nothing. */
export function withTail(session: Session, source: Source): Session {
  const copy = session.scratchCopy();
  ingestLog(copy, source, MAIN, Number.POSITIVE_INFINITY, true);
  return copy;
}

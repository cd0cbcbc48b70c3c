import { clearingOf } from '../facts/clearings.ts';
import type { Entry } from '../facts/fact.ts';
import { sync } from '../journal/catch-up.ts';
import { openSession } from '../journal/open.ts';
import type { Session } from '../journal/session.ts';
import { decode } from '../store/format.ts';
import { listSiblings } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { machineId } from '../store/remotes.ts';
import { hasExpired } from '../store/settings.ts';
import { factLog } from '../store/store.ts';
import { parseJson } from '../system/json.ts';
import { openIndex } from '../work/session-index.ts';
import { freshEntries, incomingEvents, lastActive, parseManifest, writeJournal } from './incoming.ts';
import { MANIFEST, SNAPSHOT_FORMAT, SNAPSHOT_LIMITS, SnapshotSession, sessionIdIn } from './snapshot.ts';
import type { Transport } from './transport.ts';

// What only the remote still has of this machine's memory, as after `git clean`, a new clone or a lost user's folder.

interface LostSession {
  id: string;
  home: Project;
  snapshot: SnapshotSession;
  /** What has been rebuilt of it from the host's log, which has no saves. */
  held?: Session;
}

export interface Lost {
  entries: Entry[];
  sessions: LostSession[];
}

function lacksSaves(held: Session, { events }: SnapshotSession): boolean {
  const times = new Set([...held.storedEvents()].flatMap(({ type, at }) => (type === 'save' ? [at] : [])));
  return events.some(({ type, at }) => type === 'save' && at <= Date.now() && !times.has(at));
}

function findLostSession(project: Project, id: string, text: string): LostSession | undefined {
  const index = openIndex(project);
  const row = index.find(id);
  // Most sessions are here and have no save, and parsing thousands is slow.
  if (row?.size && (row.machine || !text.includes('"save"'))) return undefined;
  // A damaged file cannot be restored, so it must not hold up the push that replaces it.
  const given = decode(SnapshotSession, text, `This machine's session ${id}`, SNAPSHOT_FORMAT);
  if (!given) return undefined;
  const held = row?.size ? index.sessionOf(row).load() : undefined;
  const home = held?.project ?? listSiblings(project).find(({ root }) => root === given.roots[0]) ?? project;
  const clearedAt = clearingOf(factLog(project), id, home.tree)?.at ?? -1;
  const snapshot = { ...given, events: given.events.filter(({ at }) => at > clearedAt) };
  const lastAt = lastActive(snapshot.events);
  if (!lastAt || hasExpired(home, lastAt) || home.isTracked(`sessions/${id}`)) return undefined;
  return !held || lacksSaves(held, snapshot) ? { id, home, snapshot, held } : undefined;
}

/** What this machine's own snapshot has that is missing here, and was not cleared and has not expired. */
export function findLost(project: Project, transport: Transport): Lost {
  const lost: Lost = { entries: [], sessions: [] };
  const machine = machineId(project);
  if (!transport.listMachines().includes(machine)) return lost;
  // Reading the sessions first takes in the notes that an earlier release kept in them.
  openIndex(project);
  const files = transport.download(machine).filter(({ size }) => size <= SNAPSHOT_LIMITS.file);
  for (const [{ path }, text] of transport.read(files.slice(0, SNAPSHOT_LIMITS.sessions + 1))) {
    const id = sessionIdIn(path);
    const session = id && findLostSession(project, id, text);
    if (session) lost.sessions.push(session);

    if (path === MANIFEST && parseJson(text)) lost.entries = freshEntries(project, parseManifest(project, text));
  }
  return lost;
}

/** Stores a session as this machine's own again, with what has happened in it since the push. */
export function restoreSession({ id, home, snapshot, held }: LostSession): void {
  const [open, ...pushed] = incomingEvents(home, snapshot);
  const here = held ? sync(held) : openSession(home, id, 'read');
  const known = here?.state.log ? [...here.storedEvents()] : [];
  // These name the log. They come first, since they would undo the session's end.
  const opens = known.filter(({ type }) => type === 'open');
  const since = known.filter(({ type, at }) => type !== 'open' && at > lastActive(pushed));
  const resumed = since.find(({ type }) => type === 'person');
  const reopen = resumed ? [{ type: 'reopen' as const, at: resumed.at }] : [];
  writeJournal(home, id, snapshot.imported, [
    ...[open, ...opens, ...pushed, ...reopen, ...since].map((event) => ({ events: [event] })),
    // Without these, the host's log would be read into it a second time.
    ...Array.from(here?.cursors.values() ?? [], (cursor) => ({ cursor: { ...cursor, from: cursor.to }, events: [] })),
  ]);
}

import { lastClearing, listCleared, overrideLog } from '../../facts/overrides.ts';
import { sync } from '../../journal/catch-up.ts';
import { openSession } from '../../journal/open.ts';
import type { Session } from '../../journal/session.ts';
import { listSiblings, repositorySessions } from '../../store/archive.ts';
import { decode } from '../../store/format.ts';
import { knownProjects, Project } from '../../store/project.ts';
import { machineId } from '../../store/remotes.ts';
import { SNAPSHOT_LIMITS, SnapshotSession, sessionIdIn } from '../../sync/snapshot.ts';
import type { Transport } from '../../sync/transport.ts';
import { cleaned, eventsToKeep, hasExpired, lastActive, openEventFor, writeJournal } from './journal.ts';

/** A session of this machine's that only the remote still has whole, as after `git clean` or a new clone. */
interface Lost {
  id: string;
  home: Project;
  snapshot: SnapshotSession;
  /** What has been rebuilt of it from the host's log, which has no saves. */
  held?: Session;
}

/** When each session was cleared, in any work tree that the repository has or had. */
function clearedAnywhere(project: Project): Record<string, number> {
  const others = knownProjects().filter(({ repository }) => repository === project.repositoryKey);
  const overrides = [project, ...others.map(({ root }) => new Project(root))].flatMap((tree) =>
    overrideLog(tree).read(),
  );
  return listCleared(overrides.sort((a, b) => a.at - b.at));
}

function lacksSaves(held: Session, { events }: SnapshotSession): boolean {
  const times = new Set([...held.events()].flatMap(({ type, at }) => (type === 'save' ? [at] : [])));
  return events.some(({ type, at }) => type === 'save' && !times.has(at));
}

/** What this machine's own snapshot has that is missing here, and was not cleared and has not expired. */
export function* findLost(project: Project, transport: Transport): Generator<Lost> {
  const machine = machineId(project);
  if (!transport.listMachines().includes(machine)) return;
  const stored = new Map(repositorySessions(project).map((session) => [session.id, session]));
  const siblings = listSiblings(project);
  const cleared = clearedAnywhere(project);
  const files = transport.download(machine).filter(({ size }) => size <= SNAPSHOT_LIMITS.file);
  for (const [file, text] of transport.read(files.slice(0, SNAPSHOT_LIMITS.sessions + 1))) {
    const id = sessionIdIn(file.path);
    // Most sessions are here and have no save, and parsing thousands is slow.
    if (id === undefined || (stored.has(id) && !text.includes('"save"'))) continue;
    // A damaged file cannot be restored, so it must not hold up the push that replaces it.
    const given = decode(SnapshotSession, text, `This machine's ${file.path}`);
    if (!given) continue;
    const held = stored.get(id)?.copy().load();
    const home = held?.project ?? siblings.find(({ root }) => root === given.roots[0]) ?? project;
    const clearedAt = Math.max(cleared[id] ?? -1, lastClearing(overrideLog(home).read())?.at ?? -1);
    const snapshot = { ...given, events: eventsToKeep(home, id, given.events).filter(({ at }) => at > clearedAt) };
    if (hasExpired(home, snapshot.events) || home.isTracked(`sessions/${id}`)) continue;
    if (!held || (!held.state.pulled && lacksSaves(held, snapshot))) yield { id, home, snapshot, held };
  }
}

/** Stores it as this machine's own again, with what has happened in it since the push. */
export function restore({ id, home, snapshot: given, held }: Lost): void {
  const snapshot = cleaned(home, SnapshotSession, given);
  const here = held ? sync(held) : openSession(home, id, 'read');
  const pushedUntil = lastActive(snapshot.events);
  const known = [...(here?.events() ?? [])];
  // These name the log. They come first, since they would undo the session's end.
  const opens = known.filter(({ type }) => type === 'open');
  const since = known.filter(({ type, at }) => type !== 'open' && at > pushedUntil);
  const resumed = since.find(({ type }) => type === 'person');
  const reopen = resumed ? [{ type: 'reopen' as const, at: resumed.at }] : [];
  const events = [openEventFor(home, snapshot), ...opens, ...snapshot.events, ...reopen, ...since];
  writeJournal(home, id, snapshot.imported, [
    ...events.map((event) => ({ events: [event] })),
    // Without these, the host's log would be read into it a second time.
    ...Array.from(here?.cursors.values() ?? [], (cursor) => ({ cursor: { ...cursor, from: cursor.to }, events: [] })),
  ]);
}

import { utimesSync } from 'node:fs';
import type * as z from 'zod/mini';
import { mergeDecisionsFrom } from '../../decisions/registry.ts';
import { Failure } from '../../errors.ts';
import type { CommandContext } from '../../memory/context.ts';
import { searchIndexName } from '../../memory/search-index.ts';
import { refreshDerivedFiles } from '../../memory/session-md.ts';
import { persist } from '../../memory/sync.ts';
import { MANIFEST, SNAPSHOT_LIMITS, SnapshotManifest, SnapshotSession } from '../../remote/snapshot.ts';
import type { RemoteFile, Transport } from '../../remote/transport.ts';
import type { SessionEvent } from '../../session/events.ts';
import { SessionId } from '../../session/records.ts';
import { eventsToTravel } from '../../session/travel.ts';
import { allSessions, importedIn, repositorySessions } from '../../store/archive.ts';
import { readErased } from '../../store/erased.ts';
import { decode, encode } from '../../store/format.ts';
import { journalName } from '../../store/journal.ts';
import { listCleared, overrideLog } from '../../store/overrides.ts';
import { Project } from '../../store/project.ts';
import { machineId, readRemotes, writeRemotes } from '../../store/remotes.ts';
import { mergeRuleEntries } from '../../store/rules.ts';
import { Session } from '../../store/session.ts';
import { removeSession } from '../../store/session-index.ts';
import { snapshotName } from '../../store/snapshot.ts';
import { withdrawalLog } from '../../store/withdrawals.ts';
import { tryStat } from '../../system/files.ts';
import { tryParse } from '../../system/json.ts';
import { inline } from '../../text/plain.ts';
import { DAY } from '../../text/time.ts';
import { eraseByHash } from '../erase-text.ts';
import type { Confirm } from './connect.ts';
import { cleanJson, removedIn, withRemote } from './connect.ts';

export interface Pulled {
  machine: string;
  sessions: number;
  rules: number;
  decisions: number;
  /** Why nothing was taken from this machine. */
  problem: string | null;
}

const sessionIdIn = ({ path }: RemoteFile): string | undefined =>
  tryParse(SessionId, /^sessions\/(.+)\.json$/.exec(path)?.[1]);

function parseFile<T>(schema: z.ZodMiniType<T>, { path }: RemoteFile, text: string): T {
  const parsed = decode(schema, text, `Its ${inline(path, 80)}`);
  if (parsed === undefined) throw new Failure(`Its snapshot is damaged: ${inline(path, 80)} cannot be read.`);
  return parsed;
}

/** The same value, redacted and bounded as anything is that we store. */
function cleaned<T extends object>(project: Project, schema: z.ZodMiniType<T>, value: T): T {
  const parsed = decode(schema, cleanJson(project, value), 'A snapshot');
  if (!parsed) throw new Failure('Its snapshot is damaged: a field is not what its name says.');
  return parsed;
}

/** Withdrawals come first, so that nothing which they cover is stored. */
function takeManifest(
  context: CommandContext,
  machine: string,
  given: SnapshotManifest,
): Pick<Pulled, 'rules' | 'decisions'> {
  const { project } = context;
  const known = readErased().map((erased) => erased.sha256);
  const erased = given.erased.filter((each) => !known.includes(each.sha256));
  if (erased.length) eraseByHash(context, erased);
  const manifest = cleaned(new Project(project.root), SnapshotManifest, given);
  const times = new Set(
    withdrawalLog(project)
      .read()
      .map(({ at, hashes }) => `${at} ${hashes[0]}`),
  );
  for (const withdrawal of manifest.withdrawals)
    if (!times.has(`${withdrawal.at} ${withdrawal.hashes[0]}`)) withdrawalLog(project).add(withdrawal);
  const cleared = listCleared(overrideLog(project).read());
  for (const session of allSessions(project)) {
    const at = Math.min(manifest.cleared[session.id] ?? 0, Date.now());
    if (at <= (cleared[session.id] ?? 0) || session.copy().load().state.pulled?.machine !== machine) continue;
    overrideLog(project).add({ type: 'drop', at, session: session.id, end: 0 });
    removeSession(project, session.id);
  }
  return {
    rules: mergeRuleEntries(project, manifest.rules),
    decisions: mergeDecisionsFrom(project, manifest.decisions),
  };
}

/** Closes that work in each work tree that has a session of it. */
function takeClosings(project: Project, closed: SnapshotManifest['closed'] = []): void {
  const homes = new Map(repositorySessions(project).map((session) => [session.id, session.project]));
  for (const { at, sessions } of closed)
    for (const tree of new Set(sessions.flatMap((id) => homes.get(id) ?? []))) {
      const log = overrideLog(tree);
      const isKnown = log
        .read()
        .some((own) => own.type === 'close' && own.at >= at && sessions.every((id) => own.sessions.includes(id)));
      if (!isKnown) log.add({ type: 'close', at: Math.min(at, Date.now()), sessions });
    }
}

/** Stores a session under this project's root, in place of what was pulled of it before. Returns whether it did. */
function takeSession(project: Project, machine: string, id: string, given: SnapshotSession): boolean {
  const {
    source,
    roots,
    folder: began,
    headless,
    imported,
    uncommitted,
    events: all,
  } = cleaned(project, SnapshotSession, given);
  const removed = removedIn(project);
  const events = eventsToTravel(all, removed).filter(({ at }) => !removed.isDropped({ from: id, at }));
  const lastAt = events.reduce((latest, { at, type }) => (type === 'end' ? latest : Math.max(latest, at)), 0);
  if (!lastAt || Date.now() - lastAt > project.settings.retentionDays * DAY) return false;
  const isInProject = began.split(/[\\/]/).every((part) => part && !/^\.\.?$|:/.test(part));
  const open: SessionEvent = {
    type: 'open',
    at: 0,
    source,
    roots: [project.root, ...roots],
    folder: isInProject ? began : '',
    headless,
  };
  const folder = imported ? importedIn(project.own) : project.memory;
  project.register();
  folder.remove(snapshotName(id));
  folder.remove(searchIndexName(id));
  const batches = [[open], ...events.map((event) => [event]), [{ type: 'pulled', at: lastAt, machine, uncommitted }]];
  folder.writeText(journalName(id), batches.map((batch) => `${encode({ events: batch })}\n`).join(''));
  const session = new Session(project, id, 'write', folder).load();
  if (imported) session.flush();
  else persist(session);
  utimesSync(folder.pathOf(journalName(id)), lastAt / 1000, lastAt / 1000);
  return true;
}

function pullFrom(context: CommandContext, transport: Transport, machine: string): Omit<Pulled, 'machine' | 'problem'> {
  const files = transport.download(machine);
  const manifestFile = files.find(({ path }) => path === MANIFEST);
  if (!manifestFile) throw new Failure(`Its snapshot is damaged: it has no ${MANIFEST}.`);
  if (
    files.length > SNAPSHOT_LIMITS.sessions + 1 ||
    files.some(({ size }) => size > SNAPSHOT_LIMITS.file) ||
    files.reduce((sum, { size }) => sum + size, 0) > SNAPSHOT_LIMITS.snapshot
  )
    throw new Failure('Its snapshot is larger than the limits.');
  const stored = new Map(repositorySessions(context.project).map((session) => [session.id, session]));
  const { pulled } = readRemotes(context.project);
  const isWanted = (file: RemoteFile): boolean => {
    const id = sessionIdIn(file);
    const held = id === undefined ? undefined : stored.get(id);
    if (id === undefined || context.project.isTracked(`sessions/${id}`)) return false;
    // No snapshot replaces a session of this machine's, or of a third one's.
    return !held || (pulled[id] !== file.id && held.copy().load().state.pulled?.machine === machine);
  };
  const wanted = files.filter(isWanted);
  // All is read once before anything is stored, so that a damaged snapshot changes nothing.
  const [manifest] = Array.from(transport.read([manifestFile]), ([file, text]) =>
    parseFile(SnapshotManifest, file, text),
  );
  for (const [file, text] of transport.read(wanted))
    cleaned(context.project, SnapshotSession, parseFile(SnapshotSession, file, text));
  const counts = manifest ? takeManifest(context, machine, manifest) : { rules: 0, decisions: 0 };
  const project = new Project(context.project.root);
  let sessions = 0;
  for (const [file, text] of transport.read(wanted)) {
    const id = sessionIdIn(file) ?? '';
    const home = stored.get(id)?.project.root ?? project.root;
    if (
      !takeSession(
        home === project.root ? project : new Project(home),
        machine,
        id,
        parseFile(SnapshotSession, file, text),
      )
    )
      continue;
    pulled[id] = file.id;
    sessions++;
  }
  takeClosings(project, manifest?.closed);
  writeRemotes(project, { ...readRemotes(project), pulled });
  if (tryStat(project.memory.path)) refreshDerivedFiles(project);
  return { sessions, ...counts };
}

/** Takes in the other machines' snapshots. One that fails costs only itself. */
export function pull(context: CommandContext, remote: string | undefined, confirm: Confirm): Promise<Pulled[]> {
  const { project } = context;
  return withRemote(project, remote, 'pull', async (transport) => {
    const results: Pulled[] = [];
    for (const machine of transport.listMachines().filter((other) => other !== machineId(project))) {
      try {
        if (!readRemotes(project).machines.includes(machine)) {
          await confirm(
            `Machine ${machine} has a snapshot at ${transport.shown}. Anyone who can push there can forge one, and your agents would read it. \`push\` prints a machine's id. Is this one yours?`,
          );
          const remotes = readRemotes(project);
          writeRemotes(project, { ...remotes, machines: [...remotes.machines, machine] });
        }
        results.push({ machine, ...pullFrom(context, transport, machine), problem: null });
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        results.push({ machine, sessions: 0, rules: 0, decisions: 0, problem: error.message });
      }
    }
    return results;
  });
}

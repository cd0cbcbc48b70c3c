import type * as z from 'zod/mini';
import { Failure } from '../../errors.ts';
import { mergeRuleEntries } from '../../facts/lasting-rules.ts';
import { listCleared, overrideLog } from '../../facts/overrides.ts';
import { mergeDecisionsFrom } from '../../facts/pinned.ts';
import { refreshDerivedFiles } from '../../facts/session-md.ts';
import { withdrawalLog } from '../../facts/withdrawals.ts';
import type { SessionEvent } from '../../journal/events.ts';
import { allSessions, repositorySessions } from '../../store/archive.ts';
import { readErased } from '../../store/erased.ts';
import { decode } from '../../store/format.ts';
import { Project } from '../../store/project.ts';
import { machineId, readRemotes, writeRemotes } from '../../store/remotes.ts';
import { removeSession } from '../../store/session-index.ts';
import { MANIFEST, SNAPSHOT_LIMITS, SnapshotManifest, SnapshotSession, sessionIdIn } from '../../sync/snapshot.ts';
import type { RemoteFile, Transport } from '../../sync/transport.ts';
import { tryStat } from '../../system/files.ts';
import { inline, plain } from '../../text/plain.ts';
import type { CommandContext } from '../../work/caller.ts';
import { defineCommand } from '../define.ts';
import { eraseByHash } from '../erase-text.ts';
import { YES } from '../options.ts';
import type { Confirm } from './connect.ts';
import { asking, describeCounts, withRemote } from './connect.ts';
import { cleaned, eventsToKeep, hasExpired, lastActive, openEventFor, writeJournal } from './journal.ts';
import { findLost, restore } from './restore.ts';

export interface Pulled {
  machine: string;
  sessions: number;
  rules: number;
  decisions: number;
  /** Why nothing was taken from this machine. */
  problem: string | null;
}

function parseFile<T>(schema: z.ZodMiniType<T>, { path }: RemoteFile, text: string): T {
  const parsed = decode(schema, text, `Its ${inline(path, 80)}`);
  if (parsed === undefined) throw new Failure(`Its snapshot is damaged: ${inline(path, 80)} cannot be read.`);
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
  const snapshot = cleaned(project, SnapshotSession, given);
  const kept = eventsToKeep(project, id, snapshot.events);
  if (hasExpired(project, kept)) return false;
  const pulled: SessionEvent = { type: 'pulled', at: lastActive(kept), machine, uncommitted: snapshot.uncommitted };
  const batches = [openEventFor(project, snapshot), ...kept, pulled].map((event) => ({ events: [event] }));
  writeJournal(project, id, snapshot.imported, batches);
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
    const id = sessionIdIn(file.path);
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
    const id = sessionIdIn(file.path) ?? '';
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

/** Asks once whether a machine is the person's. */
async function trust(project: Project, transport: Transport, machine: string, confirm: Confirm): Promise<void> {
  if (readRemotes(project).machines.includes(machine)) return;
  await confirm(
    `Machine ${machine} has a snapshot at ${transport.shown}. Anyone who can push there can forge one, and your agents would read it. \`push\` prints a machine's id. Is this one yours?`,
  );
  const remotes = readRemotes(project);
  writeRemotes(project, { ...remotes, machines: [...remotes.machines, machine] });
}

/** Restores what this machine has lost of its own snapshot. Returns how many sessions that was. */
async function restoreOwn({ root }: Project, transport: Transport, confirm: Confirm): Promise<number> {
  // Another machine's snapshot may just have erased some text, which an older redactor would let through.
  const project = new Project(root);
  let sessions = 0;
  for (const lost of findLost(project, transport)) {
    if (!sessions && transport.commitOf('downloaded') !== readRemotes(project).pushed)
      await trust(project, transport, machineId(project), confirm);
    restore(lost);
    sessions++;
  }
  if (sessions && tryStat(project.memory.path)) refreshDerivedFiles(project);
  return sessions;
}

/** Takes in the other machines' snapshots, and what is missing here of this one's. One that fails costs only itself. */
export function pull(context: CommandContext, remote: string | undefined, confirm: Confirm): Promise<Pulled[]> {
  const { project } = context;
  return withRemote(project, remote, 'pull', async (transport) => {
    const results: Pulled[] = [];
    const own = machineId(project);
    const machines = transport.listMachines();
    // This one's comes last, so that the others' withdrawals hold for it.
    for (const machine of machines.sort((a, b) => Number(a === own) - Number(b === own))) {
      const nothing = { machine, sessions: 0, rules: 0, decisions: 0, problem: null };
      try {
        if (machine === own) {
          const sessions = await restoreOwn(project, transport, confirm);
          if (sessions) results.push({ ...nothing, sessions });
        } else {
          await trust(project, transport, machine, confirm);
          results.push({ machine, ...pullFrom(context, transport, machine), problem: null });
        }
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        results.push({ ...nothing, problem: error.message });
      }
    }
    return results;
  });
}

export const pullCommand = defineCommand({
  usage: 'pull [remote]',
  description: 'Take in what your other machines have pushed',
  example: 'pull origin',
  options: { yes: YES },
  async run({ context, terminal, args: [remote], options }) {
    const data = await pull(context, remote, asking(terminal, options.yes, 'nothing was taken from it'));
    for (const { machine, problem } of data)
      if (problem) terminal.tell(`session-continuity: machine ${machine}: ${plain(problem)}`);
    const lines = data.map(
      (each) => `Pulled ${each.problem ? 'nothing' : describeCounts(each)} from machine ${each.machine}.`,
    );
    return {
      data,
      text: lines.join('\n') || 'No other machine has pushed this project there.',
      failed: data.some(({ problem }) => problem),
    };
  },
});

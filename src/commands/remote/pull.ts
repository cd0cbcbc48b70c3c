import { Failure } from '../../errors.ts';
import { listClearings } from '../../facts/clearings.ts';
import { refreshSessionFiles } from '../../facts/session-md.ts';
import type { SessionEvent } from '../../journal/events.ts';
import { cleanText } from '../../journal/sanitize.ts';
import { dropWithdrawnTellings } from '../../learning/unfounded.ts';
import { readErased } from '../../store/erased.ts';
import { eraseEverywhere } from '../../store/erasing.ts';
import { Project } from '../../store/project.ts';
import { machineId, readRemotes, writeRemotes } from '../../store/remotes.ts';
import { hasExpired } from '../../store/settings.ts';
import { closeStore, factLog } from '../../store/store.ts';
import {
  freshEntries,
  incomingEvents,
  lastActive,
  parseManifest,
  parseSnapshotFile,
  takeEntries,
  writeJournal,
} from '../../sync/incoming.ts';
import { findLost, restoreSession } from '../../sync/restore.ts';
import { MANIFEST, SNAPSHOT_LIMITS, SnapshotSession, sessionIdIn } from '../../sync/snapshot.ts';
import type { RemoteFile, Transport } from '../../sync/transport.ts';
import { plain } from '../../text/plain.ts';
import type { CommandContext } from '../../work/caller.ts';
import { closeIndex, openIndex } from '../../work/session-index.ts';
import { defineCommand } from '../define.ts';
import { YES } from '../options.ts';
import type { Confirm } from './connect.ts';
import { asking, describeCounts, withRemote } from './connect.ts';

export interface Pulled {
  machine: string;
  sessions: number;
  rules: number;
  decisions: number;
  /** Why nothing was taken from this machine. */
  problem: string | null;
}

type Counts = Omit<Pulled, 'machine' | 'problem'>;

/** Stores a session under this project's root, in place of what was pulled of it before. Returns whether it did. */
function takeSession(
  project: Project,
  machine: string,
  id: string,
  given: SnapshotSession,
  wasPulled: boolean,
): boolean {
  const events = incomingEvents(project, given);
  const at = lastActive(events);
  // One that has expired here is not taken in again until it changes.
  if (!at || (wasPulled && hasExpired(project, at))) return false;
  const uncommitted = given.uncommitted.map((path) => cleanText(project.redact, path, 'name'));
  const pulled: SessionEvent = { type: 'pulled', at, machine, uncommitted };
  writeJournal(
    project,
    id,
    given.imported,
    [...events, pulled].map((event) => ({ events: [event] })),
  );
  return true;
}

function pullFrom(context: CommandContext, transport: Transport, machine: string): Counts {
  const files = transport.download(machine);
  const manifestFile = files.find(({ path }) => path === MANIFEST);
  if (!manifestFile) throw new Failure(`Its snapshot is damaged: it has no ${MANIFEST}.`);
  if (
    files.length > SNAPSHOT_LIMITS.sessions + 1 ||
    files.some(({ size }) => size > SNAPSHOT_LIMITS.file) ||
    files.reduce((sum, { size }) => sum + size, 0) > SNAPSHOT_LIMITS.snapshot
  )
    throw new Failure('Its snapshot is larger than the limits.');
  const { pulled } = readRemotes(context.project);
  const wantedIn = (project: Project): RemoteFile[] => {
    const cleared = listClearings(factLog(project)).flatMap((each) => (each.machine ? [] : each.of));
    return files.filter((file) => {
      const id = sessionIdIn(file.path);
      if (id === undefined || cleared.includes(id) || project.isTracked(`sessions/${id}`)) return false;
      const held = openIndex(project).find(id);
      // No snapshot replaces a session of this machine's, or of a third one's.
      return !held?.size || (pulled[id] !== file.id && held.machine === machine);
    });
  };
  // All is read once before anything is stored, so that a damaged snapshot changes nothing.
  const [[, manifestText = ''] = []] = transport.read([manifestFile]);
  const known = new Set(readErased().map(({ sha256 }) => sha256));
  const erased = parseManifest(context.project, manifestText).erased.filter(({ sha256 }) => !known.has(sha256));
  for (const [{ path }, text] of transport.read(wantedIn(context.project)))
    parseSnapshotFile(SnapshotSession, path, text);

  if (erased.length) eraseEverywhere(context.project, erased);
  // Opened anew, so that its redactor knows what was just erased.
  const project = new Project(context.project.root);
  const counts = takeEntries(project, freshEntries(project, parseManifest(project, manifestText)), machine);
  let sessions = 0;
  for (const [file, text] of transport.read(wantedIn(project))) {
    const id = sessionIdIn(file.path) ?? '';
    const held = openIndex(project).find(id);
    const home = held ? openIndex(project).treeOf(held) : project;
    if (!takeSession(home, machine, id, parseSnapshotFile(SnapshotSession, file.path, text), pulled[id] === file.id))
      continue;
    pulled[id] = file.id;
    sessions++;
  }
  writeRemotes(project, { ...readRemotes(project), pulled });
  closeIndex(project);
  dropWithdrawnTellings(project);
  refreshSessionFiles(project);
  closeStore(context.project);
  closeIndex(context.project);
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

/** Restores what this machine has lost of its own snapshot, if anything. */
async function restoreOwn({ root }: Project, transport: Transport, confirm: Confirm): Promise<Counts | undefined> {
  // Another machine's snapshot may just have erased some text, which an older redactor would let through.
  const project = new Project(root);
  const { entries, sessions } = findLost(project, transport);
  if (!entries.length && !sessions.length) return undefined;
  if (transport.commitOf('downloaded') !== readRemotes(project).pushed)
    await trust(project, transport, machineId(project), confirm);
  const counts = takeEntries(project, entries);
  for (const lost of sessions) restoreSession(lost);
  closeIndex(project);
  refreshSessionFiles(project);
  return { sessions: sessions.length, ...counts };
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
          const counts = await restoreOwn(project, transport, confirm);
          if (counts) results.push({ ...nothing, ...counts });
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

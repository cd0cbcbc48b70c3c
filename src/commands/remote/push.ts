import { resolve } from 'node:path';
import { isAmong } from '../../briefing/files.ts';
import { Failure } from '../../errors.ts';
import { activeDecisions, isWithdrawnDecision } from '../../facts/decision.ts';
import { everyUserRule, latestRuleEntries } from '../../facts/lasting-rules.ts';
import { listCleared, overrideLog } from '../../facts/overrides.ts';
import { pinnedDecisions } from '../../facts/pinned.ts';
import { readSessionFile } from '../../facts/session-file.ts';
import { applyOverrides } from '../../facts/shown.ts';
import { withdrawalHash } from '../../facts/tombstones.ts';
import { withdrawalLog } from '../../facts/withdrawals.ts';
import { sync } from '../../journal/catch-up.ts';
import type { SessionEvent } from '../../journal/events.ts';
import { withoutRewound } from '../../journal/rewind.ts';
import type { Session } from '../../journal/session.ts';
import { isImported, listSiblings, repositorySessions } from '../../store/archive.ts';
import { readErased } from '../../store/erased.ts';
import type { Project } from '../../store/project.ts';
import { machineId, readRemotes, writeRemotes } from '../../store/remotes.ts';
import { MANIFEST, SNAPSHOT_LIMITS, type SnapshotManifest, type SnapshotSession } from '../../sync/snapshot.ts';
import { eventsToTravel, withPrivateRules } from '../../sync/travel.ts';
import { MEGABYTE, tryLstat } from '../../system/files.ts';
import { sha256 } from '../../system/hash.ts';
import { count } from '../../text/clip.ts';
import type { CommandContext } from '../../work/caller.ts';
import { fromRoot } from '../../work/drift.ts';
import { emptyState } from '../../work/state.ts';
import { defineCommand } from '../define.ts';
import { YES } from '../options.ts';
import type { Confirm } from './connect.ts';
import { asking, cleanJson, describeCounts, removedIn, withRemote } from './connect.ts';
import { findLost } from './restore.ts';

export interface PushReport {
  remote: string;
  machine: string;
  sessions: number;
  rules: number;
  decisions: number;
}

function manifestOf(project: Project): SnapshotManifest {
  const overrides = [project, ...listSiblings(project)].flatMap((tree) => overrideLog(tree).read());
  const worded = overrides
    .filter((override) => override.type === 'forget')
    .map(({ at, text }) => ({ at, hashes: [withdrawalHash(text)] }));
  const blank = { decision: '', rationale: '', alternatives: [], revisit_trigger: undefined };
  return {
    rules: latestRuleEntries(project),
    decisions: pinnedDecisions(project).map((decision) =>
      isWithdrawnDecision(decision) ? { ...decision, ...blank } : decision,
    ),
    withdrawals: [...withdrawalLog(project).read(), ...worded],
    erased: readErased()
      .filter(({ repository }) => repository === project.repositoryKey)
      .map((erased) => ({ ...erased, repository: undefined })),
    cleared: listCleared(overrides),
    closed: overrides.filter((override) => override.type === 'close').map(({ at, sessions }) => ({ at, sessions })),
  };
}

function snapshotOf(session: Session, userRules: string[]): SnapshotSession {
  const { project, state, folder } = session;
  const { source, roots, headless, files, earlierFiles } = state;
  const changes = folder === project.memory ? (project.git.changes() ?? []) : [];
  const dirty = changes.map(({ path }) => ({ path: fromRoot(project, path) }));
  // Git names an untracked folder whole, which need not have a file that was edited on another machine.
  const named = dirty.filter(({ path }) => !path.endsWith('/'));
  const isDirty = (path: string): boolean =>
    isAmong(path, named) || (isAmong(path, dirty) && Boolean(tryLstat(resolve(project.root, path))));
  const edited = [...new Set([...files.map(({ path }) => path).reverse(), ...earlierFiles])];
  // Lines added to SESSION.md by hand belong to no session, so they go with the one that it shows.
  const shown = readSessionFile(project, false);
  const byHand = shown?.shown?.id === session.id ? applyOverrides(project, emptyState(''), shown.added).notes : [];
  const notes: SessionEvent[] = byHand.length
    ? [{ type: 'inherit', at: state.lastAt, from: [], messages: [], notes: byHand, failures: [], files: [] }]
    : [];
  return {
    source,
    roots,
    folder: state.folder,
    headless,
    imported: isImported(session),
    uncommitted: edited.filter(isDirty).slice(0, 200),
    events: eventsToTravel(
      [...withoutRewound(() => session.events()), ...notes],
      withPrivateRules(removedIn(project), userRules),
    ),
  };
}

/** Replaces this machine's snapshot on a remote. Sessions that were pulled are their own machine's to send. */
export function push(
  { project, command }: CommandContext,
  remote: string | undefined,
  confirm: Confirm,
): Promise<PushReport> {
  return withRemote(project, remote, 'push', async (transport) => {
    const manifest = manifestOf(project);
    const { confirmed, pulled } = readRemotes(project);
    const own = repositorySessions(project).filter(({ id }) => !(id in pulled));
    const report = {
      remote: transport.shown,
      machine: machineId(project),
      sessions: own.length,
      rules: manifest.rules.filter(({ text }) => text).length,
      decisions: activeDecisions(manifest.decisions).length,
    };
    if (own.length > SNAPSHOT_LIMITS.sessions)
      throw new Failure(`A snapshot holds at most ${SNAPSHOT_LIMITS.sessions} sessions, and there are ${own.length}.`);
    if (!confirmed.includes(sha256(transport.url))) {
      const what = `${count(report.sessions, 'session')} (your prompts, the agent's replies, commands and file names), ${count(report.rules, 'repository rule')} and ${count(report.decisions, 'decision')}`;
      await confirm(`This sends ${what} to ${transport.shown}. Everyone who can read that remote can read them. Push?`);
    }
    const lost = Array.from(findLost(project, transport), ({ id }) => id);
    if (lost.length)
      throw new Failure(
        `Nothing was sent, since that would drop from ${transport.shown} what is missing here of ${count(lost.length, 'session')}. \`${command} pull\` from there restores it.`,
      );
    const userRules = everyUserRule();
    function* files(): Generator<[string, string]> {
      yield [MANIFEST, cleanJson(project, manifest)];
      for (const stored of own) {
        const session = sync(stored.copy().load());
        const text = session.state.pulled ? '' : cleanJson(session.project, snapshotOf(session, userRules));
        const isTooLarge = Buffer.byteLength(text) > SNAPSHOT_LIMITS.file;
        if (isTooLarge)
          project.warn(`Session ${session.id} was left out: it is larger than ${SNAPSHOT_LIMITS.file / MEGABYTE} MB.`);
        if (text && !isTooLarge) yield [`sessions/${session.id}.json`, text];
        else report.sessions--;
      }
    }
    transport.push(report.machine, files());
    writeRemotes(project, {
      ...readRemotes(project),
      pushed: transport.commitOf('pushed'),
      confirmed: [...new Set([...confirmed, sha256(transport.url)])],
    });
    return report;
  });
}

export const pushCommand = defineCommand({
  usage: 'push [remote]',
  description: "Send this machine's sessions, repository rules and decisions through git",
  example: 'push git@example.com:me/memory.git',
  options: { yes: YES },
  async run({ context, terminal, args: [remote], options }) {
    const data = await push(context, remote, asking(terminal, options.yes, 'nothing was sent'));
    return { data, text: `Pushed ${describeCounts(data)} to ${data.remote}, as machine ${data.machine}.` };
  },
});

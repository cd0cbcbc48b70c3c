import { Failure } from '../../errors.ts';
import { activeDecisions } from '../../facts/decision.ts';
import { isFact } from '../../facts/fact.ts';
import { ruleFacts } from '../../facts/lasting-rules.ts';
import { listLearnedRules } from '../../facts/learned.ts';
import { pinnedDecisions } from '../../facts/pinned.ts';
import { sync } from '../../journal/catch-up.ts';
import { machineId, readRemotes, writeRemotes } from '../../store/remotes.ts';
import { factLog } from '../../store/store.ts';
import { outgoingManifest, outgoingSession } from '../../sync/outgoing.ts';
import { findLost } from '../../sync/restore.ts';
import { encodeSnapshotFile, MANIFEST, SNAPSHOT_LIMITS } from '../../sync/snapshot.ts';
import { MEGABYTE } from '../../system/files.ts';
import { sha256 } from '../../system/hash.ts';
import { count } from '../../text/clip.ts';
import type { CommandContext } from '../../work/caller.ts';
import { openIndex } from '../../work/session-index.ts';
import { defineCommand } from '../define.ts';
import { YES } from '../options.ts';
import type { Confirm } from './connect.ts';
import { asking, describeCounts, withRemote } from './connect.ts';

export interface PushReport {
  remote: string;
  machine: string;
  sessions: number;
  rules: number;
  decisions: number;
}

/** Replaces this machine's snapshot on a remote. Sessions that were pulled are their own machine's to send. */
export function push(
  { project, command }: CommandContext,
  remote: string | undefined,
  confirm: Confirm,
): Promise<PushReport> {
  return withRemote(project, remote, 'push', async (transport) => {
    const index = openIndex(project);
    const own = index.sessions.filter(({ size, machine }) => size && !machine);
    const { confirmed } = readRemotes(project);
    const report = {
      remote: transport.shown,
      machine: machineId(project),
      sessions: own.length,
      rules:
        ruleFacts(factLog(project), 'repo').filter((fact) => factLog(project).stands(fact)).length +
        listLearnedRules(factLog(project)).length,
      decisions: activeDecisions(pinnedDecisions(project)).length,
    };
    const manifest = encodeSnapshotFile(outgoingManifest(project));
    if (Buffer.byteLength(manifest) > SNAPSHOT_LIMITS.file)
      throw new Failure(
        `The rules, notes and decisions take more than a snapshot's ${SNAPSHOT_LIMITS.file / MEGABYTE} MB. Nothing was sent.`,
      );
    if (own.length > SNAPSHOT_LIMITS.sessions)
      throw new Failure(`A snapshot holds at most ${SNAPSHOT_LIMITS.sessions} sessions, and there are ${own.length}.`);
    if (!confirmed.includes(sha256(transport.url))) {
      const what = `${count(report.sessions, 'session')} (your prompts, the agent's replies, commands and file names), ${count(report.rules, 'repository rule')} and ${count(report.decisions, 'decision')}`;
      await confirm(`This sends ${what} to ${transport.shown}. Everyone who can read that remote can read them. Push?`);
    }
    const lost = findLost(project, transport);
    const facts = lost.entries.filter(isFact);
    const missing = [
      lost.sessions.length && count(lost.sessions.length, 'session'),
      facts.length && count(facts.length, 'saved item'),
    ];
    if (missing.some(Boolean))
      throw new Failure(
        `Nothing was sent, since that would drop from ${transport.shown} what is missing here of ${missing.filter(Boolean).join(' and ')}. \`${command} pull\` from there restores it.`,
      );
    function* files(): Generator<[string, string]> {
      yield [MANIFEST, manifest];
      let size = Buffer.byteLength(manifest);
      for (const row of own) {
        const session = sync(index.sessionOf(row).load());
        const text = encodeSnapshotFile(outgoingSession(session));
        size += Buffer.byteLength(text);
        if (size > SNAPSHOT_LIMITS.snapshot)
          throw new Failure(`A snapshot holds at most ${SNAPSHOT_LIMITS.snapshot / MEGABYTE} MB, so nothing was sent.`);
        const isTooLarge = Buffer.byteLength(text) > SNAPSHOT_LIMITS.file;
        if (isTooLarge)
          project.warn(`Session ${session.id} was left out: it is larger than ${SNAPSHOT_LIMITS.file / MEGABYTE} MB.`);
        if (!isTooLarge) yield [`sessions/${session.id}.json`, text];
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

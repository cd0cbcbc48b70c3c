import { truncateSync } from 'node:fs';
import { resolve } from 'node:path';
import { Failure } from '../errors.ts';
import type { Host } from '../hosts/host.ts';
import type { LogHeader, LogStats } from '../hosts/log.ts';
import { findHost, HOSTS, identifyLog } from '../hosts/registry.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import { type Project, rootAround } from '../store/project.ts';
import { readRange, tryStat, withFile } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { SessionId } from './records.ts';

export interface HostLog {
  entry: OpenSession;
  host: Host;

  writtenAt: number;
}

/** An entry for a log, if its session began in this project. Similar paths share a folder of logs, so `cwd` decides. */
function claim(project: Project, host: Host, log: string): OpenSession | undefined {
  const header = host.logs.header(log, true);
  if (
    !header ||
    header.subagent ||
    !header.cwd ||
    !tryParse(SessionId, header.id) ||
    rootAround(header.cwd) !== project.root
  )
    return undefined;
  const { id, cwd, headless } = header;
  return { id, source: host.name, at: Date.now(), root: project.root, cwd, headless, log };
}

/** The hosts' own logs of this project, newest first. */
export function* listHostLogs(project: Project, cwd = project.root): Generator<HostLog> {
  const logs = HOSTS.flatMap((host) =>
    host.logs.list([project.root, cwd]).map((log) => ({ host, log, writtenAt: host.logs.stat(log)?.writtenAt ?? 0 })),
  );
  for (const { host, log, writtenAt } of logs.sort((a, b) => b.writtenAt - a.writtenAt)) {
    const entry = claim(project, host, log);
    if (entry) yield { entry, host, writtenAt };
  }
}

export function findHostLog(project: Project, id: string): OpenSession | undefined {
  for (const host of HOSTS) {
    const log = host.logs.find(id);
    const entry = log && claim(project, host, log);
    if (entry) return entry;
  }
  return undefined;
}

/** What a session's host says of its log, if that is still there. */
export const statLog = ({ source, log }: { source: string; log?: string }): LogStats | undefined =>
  log === undefined ? undefined : findHost(source)?.logs.stat(log);

/** A log that the person has named. */
export function identifyGivenLog(file: string): LogHeader & { host: Host; log: string } {
  const log = resolve(file);
  const header = identifyLog(log);
  if (header) return { ...header, log };
  if (!tryStat(log)) throw new Failure(`${log} does not exist.`);
  const hosts = HOSTS.map(({ title }) => title).join(', ');
  const cure = log.endsWith('.zst') ? ' Decompress it first.' : '';
  throw new Failure(`${log} is not a log of a known host (${hosts}): it has no row that we recognise.${cure}`);
}

/** The logs that our own plugins have written for this project. */
const listOurLogCopies = (project: Project): { id: string; log: string }[] =>
  HOSTS.filter(({ logs }) => logs.isOurCopy).flatMap((host) =>
    host.logs.list([project.root]).flatMap((log) => {
      const entry = claim(project, host, log);
      return entry ? [{ id: entry.id, log }] : [];
    }),
  );

/** Cuts them back to their headers, which keep the plugin from writing them again. `only` names one session's. */
export function emptyOurLogCopies(project: Project, only?: string): void {
  for (const { id, log } of listOurLogCopies(project)) {
    const start = (only ?? id) === id ? withFile(log, (fd) => readRange(fd, 0, 8192)) : undefined;
    if (start) truncateSync(log, start.indexOf('\n') + 1);
  }
}

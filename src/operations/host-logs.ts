import type { Host, LogHeader } from '../hosts/host.ts';
import { HOSTS, identifyLog } from '../hosts/registry.ts';
import { SessionId } from '../session/records.ts';
import { type Project, rootAround } from '../store/project.ts';
import type { Ticket } from '../store/tickets.ts';
import { statOf } from '../system/files.ts';
import { fit } from '../system/json.ts';

export interface HostLog {
  ticket: Ticket;
  host: Host;
  size: number;
  writtenAt: number;
}

const ticketFor = (project: Project, log: string, { host, id, cwd, headless }: LogHeader & { host: Host }): Ticket => ({
  id,
  source: host.name,
  at: Date.now(),
  root: project.root,
  cwd,
  headless,
  log,
});

/** The ticket for a log, if its session began in this project. Similar paths share a folder of logs, so `cwd` decides. */
function claim(project: Project, log: string): { ticket: Ticket; host: Host } | undefined {
  const header = identifyLog(log);
  if (
    !header ||
    header.subagent ||
    !header.cwd ||
    !fit(SessionId, header.id) ||
    rootAround(header.cwd) !== project.root
  )
    return undefined;
  return { ticket: ticketFor(project, log, header), host: header.host };
}

/** The hosts' own logs of this project, newest first. */
export function* hostLogsOf(project: Project, cwd = project.root): Generator<HostLog> {
  const logs = HOSTS.flatMap((host) => host.logsFor([project.root, cwd])).flatMap((log) => {
    const stats = statOf(log);
    return stats?.isFile() ? [{ log, size: stats.size, writtenAt: stats.mtimeMs }] : [];
  });
  for (const { log, size, writtenAt } of logs.sort((a, b) => b.writtenAt - a.writtenAt)) {
    const claimed = claim(project, log);
    if (claimed) yield { ...claimed, size, writtenAt };
  }
}

export function findHostLog(project: Project, id: string): Ticket | undefined {
  const logs = HOSTS.flatMap((host) => host.findLog(id) ?? []);
  return logs.map((log) => claim(project, log)?.ticket).find(Boolean);
}

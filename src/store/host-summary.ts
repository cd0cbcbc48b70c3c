import { HostSummary } from '../briefing/host-summary.ts';
import type { Project } from './project.ts';

// Between the summariser's end and SessionStart, the host's fresh summary is in no log, so it waits in the user's folder.

const fileName = (id: string): string => `compacting/${id}.json`;

/** Only a summary that follows this is the session's own. A subagent's compaction looks the same when it ends. */
export const expectSummary = ({ own }: Project, id: string): void => own.write(fileName(id), {});

export function keepSummary({ own }: Project, id: string, summary: HostSummary): void {
  if (own.has(fileName(id))) own.write(fileName(id), summary);
}

/** Both hooks of a start read it, in either order, so it stays until the turn ends. */
export const readSummary = ({ own }: Project, id: string): HostSummary | undefined =>
  own.read(fileName(id), HostSummary);

export const dropSummary = ({ own }: Project, id: string): void => own.remove(fileName(id));

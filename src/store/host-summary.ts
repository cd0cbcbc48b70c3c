import * as z from 'zod/mini';
import { HostSummary } from '../briefing/host-summary.ts';
import { tryStat } from '../system/files.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import type { Project } from './project.ts';

// Between the summariser's end and SessionStart, the host's fresh summary is in no log, so it waits in the user's folder.

const fileName = (id: string): string => `compacting/${id}.json`;

const Used = lazySchema(() => z.object({ isUsed: z.literal(true) }));

/** Only a summary that follows this is the session's own. A subagent's compaction looks the same when it ends. */
export const expectSummary = ({ own }: Project, id: string): void => own.write(fileName(id), {});

export function keepSummary({ own }: Project, id: string, summary: HostSummary): void {
  if (own.has(fileName(id)) && !own.read(fileName(id), Used)) own.write(fileName(id), summary);
}

/** Both hooks of a start read it, in either order, so it stays until the turn ends. */
export const readSummary = ({ own }: Project, id: string): HostSummary | undefined =>
  own.read(fileName(id), HostSummary);

/** No later summary is taken for the session's own until the next compaction begins. */
export const closeSummary = (project: Project, id: string): void =>
  project.own.write(fileName(id), { ...readSummary(project, id), isUsed: true });

/** Nobody waits for a turn's Stop, so a compaction may have begun since that turn ended. Its file stays. */
export function dropSummary({ own }: Project, id: string, turnEndedAt: number): void {
  if (Math.floor(tryStat(own.pathOf(fileName(id)))?.mtimeMs ?? 0) <= turnEndedAt) own.remove(fileName(id));
}

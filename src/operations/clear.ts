import { eraseDecisions } from '../decisions/registry.ts';
import { BOOTSTRAP, RECEIPT, REQUEST } from '../handoff/request.ts';
import { allSessions, archivesOf } from '../store/archive.ts';
import { removeSession } from '../store/cards.ts';
import { removeLastBriefing } from '../store/last-briefing.ts';
import { lastClearing, marksOf } from '../store/marks.ts';
import type { Project } from '../store/project.ts';
import { readSessionFile } from '../store/session-file.ts';
import { ticketsFor } from '../store/tickets.ts';
import { statOf } from '../system/files.ts';
import { hostLogsOf } from './host-logs.ts';

/** Drops a work tree's session history, and with `all` its repository's pinned decisions. Tracked files stay. */
export function clear(project: Project, all: boolean): { sessions: number } {
  const { memory } = project;
  // Loading refuses a newer store before anything is removed.
  const sessions = allSessions(project).map((session) => session.load());
  const file = readSessionFile(project, true);
  const known = [
    ...sessions.map(({ state }) => state),
    ...ticketsFor(project.root),
    ...Array.from(hostLogsOf(project), ({ ticket }) => ticket),
  ];
  const sizes = known.map(({ id, log }) => [id, (log && statOf(log)?.size) || 0] as const).sort((a, b) => a[1] - b[1]);
  // The tombstone comes first: it is what keeps the hosts' logs from bringing everything back.
  const earlier = lastClearing(marksOf(project).read())?.logs;
  marksOf(project).replace([{ type: 'clear', at: Date.now(), logs: { ...earlier, ...Object.fromEntries(sizes) } }]);

  for (const { id, folder } of sessions) if (folder === memory) removeSession(project, id);
  for (const archive of archivesOf(project)) archive.remove('sessions');
  const inFolder = (name: string): string[] => [...memory.list(name).map((entry) => `${name}/${entry}`), name];
  for (const name of [...['targets', 'recent', 'sessions'].flatMap(inFolder), REQUEST, RECEIPT, BOOTSTRAP])
    if (!project.isTracked(name)) memory.remove(name);
  if (file?.shown) memory.remove(file.name);
  removeLastBriefing(project);
  if (all) eraseDecisions(project);
  return { sessions: sessions.length };
}

/** Erases all our copies of a project's memory. Only the tombstones stay, which hold times and offsets. */
export function erase(project: Project): { sessions: number } {
  const cleared = clear(project, true);
  for (const name of project.own.list()) if (name !== 'marks.jsonl') project.own.remove(name);
  if (project.memory.list().join() === '.gitignore' && !project.isTracked('.gitignore')) project.memory.remove('.');
  return cleared;
}

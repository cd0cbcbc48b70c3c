import { eraseDecisions } from '../decisions/registry.ts';
import { BOOTSTRAP, RECEIPT, REQUEST, readRequest } from '../handoff/request.ts';
import type { CommandContext } from '../memory/context.ts';
import { listHostLogs, statLog } from '../memory/host-logs.ts';
import { namedSession } from '../memory/resolve.ts';
import { refreshDerivedFiles } from '../memory/session-md.ts';
import { allSessions, dropCatalogues, listArchives, ownFolders } from '../store/archive.ts';
import { removeLastBriefing } from '../store/last-briefing.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import { lastClearing, overrideLog } from '../store/overrides.ts';
import type { Project } from '../store/project.ts';
import { eraseRepositoryRules } from '../store/rules.ts';
import type { Session } from '../store/session.ts';
import { readSessionFile } from '../store/session-file.ts';
import { removeSession } from '../store/session-index.ts';

export const sessionToDrop = (context: CommandContext, id: string): Session => namedSession(context, id, 'read');

/** Drops one session, wherever in the repository it is stored. What others inherited from it is no longer shown. */
export function dropSession({ project, id, state }: Session): { sessions: number } {
  overrideLog(project).add({ type: 'drop', at: Date.now(), session: id, end: statLog(state)?.end ?? 0 });
  removeSession(project, id);
  for (const folder of ownFolders(project).slice(1)) folder.remove(`sessions/${id}`);
  if (readRequest(project)?.source_thread_id === id)
    for (const name of [REQUEST, RECEIPT, BOOTSTRAP]) project.memory.remove(name);
  removeLastBriefing(project);
  refreshDerivedFiles(project);
  return { sessions: 1 };
}

/** Drops a work tree's session history, and with `all` its repository's decisions and rules. Tracked files stay. */
export function clear(project: Project, all: boolean): { sessions: number } {
  const { memory } = project;
  // Loading refuses a newer store before anything is removed.
  const sessions = allSessions(project).map((session) => {
    const { id, source, log } = session.copy().load().state;
    return { id, source, log, folder: session.folder };
  });
  const file = readSessionFile(project, true);
  const known = [
    ...sessions,
    ...listOpenSessions(project.root),
    ...Array.from(listHostLogs(project), ({ entry }) => entry),
  ];
  const sizes = known.map((each) => [each.id, statLog(each)?.end ?? 0] as const).sort((a, b) => a[1] - b[1]);
  // The tombstone comes first: it is what keeps the hosts' logs from bringing everything back.
  const earlier = lastClearing(overrideLog(project).read())?.logs;
  overrideLog(project).replace([{ type: 'clear', at: Date.now(), logs: { ...earlier, ...Object.fromEntries(sizes) } }]);

  for (const { id, folder } of sessions) if (folder === memory) removeSession(project, id);
  dropCatalogues(project);
  for (const archive of listArchives(project)) for (const name of ['sessions', 'imported']) archive.remove(name);
  const inFolder = (name: string): string[] => [...memory.list(name).map((entry) => `${name}/${entry}`), name];
  for (const name of [...['targets', 'recent', 'sessions'].flatMap(inFolder), REQUEST, RECEIPT, BOOTSTRAP])
    if (!project.isTracked(name)) memory.remove(name);
  if (file?.shown) memory.remove(file.name);
  removeLastBriefing(project);
  project.own.remove('compacting');
  if (all) {
    eraseDecisions(project);
    eraseRepositoryRules(project);
  }
  return { sessions: sessions.length };
}

/** Erases all our copies of a project's memory. Only the tombstones stay, which hold times and offsets. */
export function erase(project: Project): { sessions: number } {
  const cleared = clear(project, true);
  for (const name of project.own.list()) if (name !== 'marks.jsonl') project.own.remove(name);
  if (project.memory.list().join() === '.gitignore' && !project.isTracked('.gitignore')) project.memory.remove('.');
  return cleared;
}

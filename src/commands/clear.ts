import { Failure } from '../errors.ts';
import { eraseRepositoryRules } from '../facts/lasting-rules.ts';
import { lastClearing, overrideLog } from '../facts/overrides.ts';
import { eraseDecisions } from '../facts/pinned.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { refreshDerivedFiles, refreshSessionFile } from '../facts/session-md.ts';
import { BOOTSTRAP, RECEIPT, REQUEST, readRequest } from '../handoff/request.ts';
import { emptyOurLogCopies, listHostLogs, statLog } from '../journal/host-logs.ts';
import { journalName } from '../journal/journal.ts';
import type { Session } from '../journal/session.ts';
import { allSessions, CATALOGUE, dropCatalogues, listArchives, listSiblings, ownFolders } from '../store/archive.ts';
import type { Folder } from '../store/folder.ts';
import { removeHistoryFiles } from '../store/history-files.ts';
import { removeLastBriefing } from '../store/last-briefing.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { repositoryFolder } from '../store/project.ts';
import { isOwnSession, removeSession } from '../store/session-index.ts';
import { listFolder, TEMPORARY } from '../system/files.ts';
import { count } from '../text/clip.ts';
import type { CommandContext } from '../work/caller.ts';
import { namedSession } from '../work/resolve.ts';
import { SET_ASIDE } from '../work/state.ts';
import { defineCommand } from './define.ts';
import { excluding, flag, YES } from './options.ts';

/** Empties a part of the user's folder of sessions and of all that quotes them. `isGone` if its work tree was removed. */
function clearCopies(own: Folder, isGone: boolean): void {
  const leftovers = listFolder(own.path).filter((name) => TEMPORARY.test(name));
  for (const name of ['sessions', 'imported', 'compacting', 'last-briefing.md', CATALOGUE, ...leftovers])
    own.remove(name);
  if (!isGone) return;
  own.remove('memory');
  if (own.has('marks.jsonl')) own.write('marks.jsonl', { type: 'clear', at: Date.now(), logs: {} });
}

export function sessionToDrop(context: CommandContext, id: string): Session {
  const session = namedSession(context, id, 'read');
  const { ended, briefedFrom } = session.state;
  if (ended !== SET_ASIDE || !briefedFrom || !isOwnSession(session.project, briefedFrom)) return session;
  throw new Failure(
    `This is a part of session ${briefedFrom}, which holds its text too. Clear that one, or use \`${context.command} work done\` or \`forget\`.`,
  );
}

/** The sessions that stand for parts of this one. */
const partsOf = (project: Project, id: string): Session[] =>
  allSessions(project)
    .filter(({ folder, id: other }) => folder.readText(journalName(other))?.includes(`"${SET_ASIDE}"`))
    .map((session) => session.copy().load())
    .filter(({ state }) => state.ended === SET_ASIDE && state.briefedFrom === id);

/** Drops one session, wherever in the repository it is stored. What others inherited from it is no longer shown. */
export function dropSession({ project, id, state }: Session): { sessions: number } {
  for (const part of partsOf(project, id)) dropSession(part);
  emptyOurLogCopies(project, id);
  overrideLog(project).add({
    type: 'drop',
    at: Date.now(),
    session: id,
    end: statLog(state)?.end ?? 0,
    began: state.messages.find(({ who, from }) => who === 'person' && !from)?.at,
  });
  removeSession(project, id);
  for (const folder of ownFolders(project).slice(1)) folder.remove(`sessions/${id}`);
  if (readRequest(project)?.source_thread_id === id)
    for (const name of [REQUEST, RECEIPT, BOOTSTRAP]) project.memory.remove(name);
  for (const tree of [project, ...listSiblings(project, true)]) removeLastBriefing(tree);
  refreshDerivedFiles(project);
  return { sessions: 1 };
}

/** Drops a work tree's session history, and with `all` its repository's decisions and rules. Others' files stay. */
export function clear(project: Project, all: boolean): { sessions: number } {
  const { memory } = project;
  // Loading refuses a newer store before anything is removed.
  const sessions = allSessions(project).map((session) => {
    const { id, source, log } = session.copy().load().state;
    return { id, source, log };
  });
  const file = readSessionFile(project, true);
  emptyOurLogCopies(project);
  const known = [
    ...sessions,
    ...listOpenSessions(project.root),
    ...Array.from(listHostLogs(project), ({ entry }) => entry),
  ];
  const sizes = known.map((each) => [each.id, statLog(each)?.end ?? 0] as const).sort((a, b) => a[1] - b[1]);
  // The tombstone comes first: it is what keeps the hosts' logs from bringing everything back.
  const earlier = lastClearing(overrideLog(project).read())?.logs;
  overrideLog(project).replace([{ type: 'clear', at: Date.now(), logs: { ...earlier, ...Object.fromEntries(sizes) } }]);

  removeHistoryFiles(project);
  dropCatalogues(project);
  for (const archive of listArchives(project)) clearCopies(archive, archive.path !== project.own.path);
  for (const name of [REQUEST, RECEIPT, BOOTSTRAP]) if (!project.isTracked(name)) memory.remove(name);
  if (file?.shown) memory.remove(file.name);
  const kept = memory
    .list()
    .filter((name) => name.startsWith('earlier-notes-') || (file?.foreign && name === file.name));
  for (const name of kept)
    project.warn(`${memory.pathOf(name)} stays, since it has notes that we did not write. It may quote a session too.`);
  clearCopies(project.own, false);
  // Other work trees' briefings have a line on this one's work, and they hold copies of the decisions and rules.
  const siblings = listSiblings(project);
  for (const tree of listSiblings(project, true)) removeLastBriefing(tree);
  for (const tree of all ? [project, ...siblings] : []) {
    eraseDecisions(tree);
    eraseRepositoryRules(tree);
  }
  if (all) for (const tree of siblings) refreshSessionFile(tree);
  if (all) clearCopies(repositoryFolder(project.repositoryKey), false);
  return { sessions: sessions.length };
}

/** Erases all our copies of a project's memory. Only the tombstones stay, which hold times and offsets. */
export function erase(project: Project): { sessions: number } {
  const cleared = clear(project, true);
  for (const name of project.own.list()) if (name !== 'marks.jsonl') project.own.remove(name);
  if (listFolder(project.memory.path).join() === '.gitignore' && !project.isTracked('.gitignore'))
    project.memory.remove('.');
  return cleared;
}

export const clearCommand = defineCommand({
  usage: 'clear',
  description: 'Drop session history, or with --session one session; never touches tracked files',
  example: 'clear --yes',
  options: {
    all: excluding(['session'], flag("drop the pinned decisions and the repository's rules too")),
    yes: YES,
  },
  async run({ context, terminal, options: { all = false, yes } }) {
    const { project, named } = context;
    const lasting = "pinned decisions and the repository's rules";
    const session = named === undefined ? undefined : sessionToDrop(context, named);
    const what = session ? `session ${session.id}` : `the session history${all ? `, ${lasting}` : ''}`;
    if (!yes) await terminal.confirm(`Drop ${what} of ${project.root}?`, 'nothing was removed');
    const data = session ? dropSession(session) : clear(project, all);
    return {
      data,
      text: `Dropped ${count(data.sessions, 'session')}${all ? `, the ${lasting}` : `; ${lasting} stay`}.`,
    };
  },
});

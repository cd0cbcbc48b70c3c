import { utimesSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as z from 'zod/mini';
import { Failure, hasCode, messageOf } from '../errors.ts';
import { clearingOf } from '../facts/clearings.ts';
import { findRepository, isSameRepository } from '../git/repository.ts';
import type { LogHeader, LogReader, LogStats } from '../hosts/log.ts';
import { findHost, HOSTS } from '../hosts/registry.ts';
import { surveyLog } from '../hosts/survey.ts';
import { sync } from '../journal/catch-up.ts';
import { journalName } from '../journal/journal.ts';
import { loadOpenSession } from '../journal/open.ts';
import { SessionId } from '../journal/records.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import { importedFolder, listPlaces } from '../store/places.ts';
import { Project, rootAround } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { unlessBroken } from '../store/unless-broken.ts';
import { tryStat } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { count, listSome } from '../text/clip.ts';
import { memo } from '../text/memo.ts';
import { inline } from '../text/plain.ts';
import { closeIndex, openIndex } from '../work/session-index.ts';
import { defineCommand } from './define.ts';
import { findRemovedTree, listRemovedTrees } from './import-removed.ts';
import { flag } from './options.ts';

export interface ImportReport {
  imported: number;
  /** Sessions that were stored already, were cleared, or hold nothing. */
  known: number;

  /** Sessions whose project's folder is gone, and those folders. */
  homeless: number;
  goneFolders: string[];
  /** Logs that could not be read, or not whole. */
  unread: Unread[];
}

interface Unread {
  log: string;
  why: string;
}

const UNKNOWN_FORMAT = 'its format is not one that we know';

/** What `read` gives, or nothing, with the reason added to `unread`. */
function noting<T>(unread: Unread[], log: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const why = hasCode(error, 'EACCES') ? 'you have no right to read it' : messageOf(error).replace(`${log} `, 'it ');
    unread.push({ log, why });
    return undefined;
  }
}

interface FoundLog {
  entry: OpenSession;
  stats: LogStats;
  /** The removed work tree that it ran in. It is then kept with the one that `import` runs in. */
  removedTree?: string;
}

const MOST_NAMED = 20;

/** The size that each log had when it was last looked at, so that one with nothing to store is not offered again. */
const SEEN = 'seen.json';
const Seen = lazySchema(() => z.object({ sizes: z.record(z.string(), z.number()) }));
const readSeen = (project: Project): Record<string, number> => importedFolder(project).read(SEEN, Seen)?.sizes ?? {};

/** Nothing for a log that holds no session of the person's. */
function headerOf(logs: LogReader, log: string): LogHeader | undefined {
  const header = logs.header(log, true);
  if (header?.subagent) return undefined;
  if (header?.cwd && tryParse(SessionId, header.id)) return header;
  if (surveyLog(logs, log) === 'idle') return undefined;
  throw new Failure(header ? 'it does not say where its session began' : UNKNOWN_FORMAT);
}

/** The hosts' logs, with the root of each one's project, or none if that is gone. */
function* findLogs(project: Project, everywhere: boolean, unread: Unread[] = []): Generator<FoundLog> {
  const rootOf = memo(1000, (cwd) => (tryStat(cwd) || findRepository(cwd) ? rootAround(cwd) : ''));
  const isOurs = memo(1000, (root) => root === project.root || (root !== '' && isSameRepository(root, project.root)));
  for (const host of HOSTS) {
    for (const log of host.logs.listAll()) {
      const [header, stats] = noting(unread, log, () => [headerOf(host.logs, log), host.logs.stat(log)] as const) ?? [];
      if (!header || !stats) continue;
      const { id, cwd, headless } = header;
      const root = isAbsolute(cwd) ? rootOf(cwd) : '';
      if (everywhere || !root || isOurs(root))
        yield { entry: { id, source: host.name, at: stats.createdAt, root, cwd, headless, log }, stats };
    }
  }
}

/** What is known of each work tree that logs are found for. */
function treeFinder(): (root: string) => { tree: Project; seen: Record<string, number>; stored: Set<string> } {
  const seen = new Map<string, Record<string, number>>();
  return memo(100_000, (root) => {
    const tree = new Project(root);
    const stored = listPlaces(tree).flatMap(({ kind, folder }) => (kind === 'imported' ? [] : folder.list('sessions')));
    // A repository's work trees share their imported sessions.
    const sizes = seen.get(tree.repositoryKey) ?? readSeen(tree);
    seen.set(tree.repositoryKey, sizes);
    return { tree, seen: sizes, stored: new Set([...stored, ...listOpenSessions(root).map(({ id }) => id)]) };
  });
}

/** Gives this project the logs of its repository's removed work trees. */
function adoptLogs(project: Project, logs: FoundLog[]): FoundLog[] {
  const removed = listRemovedTrees(project);
  return logs.map(({ entry, stats }) => {
    const isCandidate = !entry.root && isAbsolute(entry.cwd);
    const [removedTree] = isCandidate ? unlessBroken(project, () => findRemovedTree(project, removed, entry)) : [];
    return { entry: removedTree ? { ...entry, root: project.root } : entry, stats, removedTree };
  });
}

/** Whether `import` would take in anything. */
export function hasLogsToImport(project: Project, everywhere = false): boolean {
  const treeAt = treeFinder();
  for (const { entry, stats } of findLogs(project, everywhere)) {
    const { tree, seen, stored } = entry.root ? treeAt(entry.root) : {};
    if (!tree?.settings.enabled || stored?.has(entry.id) || seen?.[entry.id] === stats.end) continue;
    if (clearingOf(factLog(tree), entry.id, tree.tree)?.end !== stats.end) return true;
  }
  return false;
}

/** Journals what is new in a log. Each batch names its stretch of the log, so an interrupted run is simply run again. */
function importLog(tree: Project, { entry, removedTree }: FoundLog, unread: Unread[]): boolean {
  tree.register();
  const folder = importedFolder(tree);
  const session = loadOpenSession(tree, entry, 'write', folder);
  const { source, at, headless, log = '' } = entry;
  // With that root too, the names of its files are the repository's.
  if (removedTree && !session.isStored)
    session.record([{ type: 'open', at, source, roots: [tree.root, removedTree], folder: '', headless, log }]);
  const before = session.isStored ? session.state.lastAt : -1;
  const { lastAt } = sync(session, Number.POSITIVE_INFINITY).state;
  const reader = findHost(source)?.logs;
  if (!session.isStored && reader && surveyLog(reader, log) === 'unreadable') throw new Failure(UNKNOWN_FORMAT);
  if (session.unknownRows) unread.push({ log, why: `all but ${count(session.unknownRows, 'row')} could be read` });
  if (!session.isStored) return false;
  session.flush();
  // Retention goes by the journal's time.
  if (lastAt) utimesSync(folder.pathOf(journalName(entry.id)), lastAt / 1000, lastAt / 1000);
  return lastAt > before;
}

/** Takes in the hosts' logs for a repository, or for all. Nothing is written into any project. */
export async function importLogs(
  project: Project,
  everywhere = false,
  onProgress: (done: number, all: number) => void,
): Promise<ImportReport> {
  const report: ImportReport = { imported: 0, known: 0, homeless: 0, goneFolders: [], unread: [] };
  const treeAt = treeFinder();
  const logs = adoptLogs(project, [...findLogs(project, everywhere, report.unread)]);
  for (const [i, found] of logs.entries()) {
    const { entry, stats } = found;
    onProgress(i, logs.length);
    await nextTurn();
    if (!entry.root) {
      report.homeless++;
      if (!report.goneFolders.includes(entry.cwd)) report.goneFolders.push(entry.cwd);
      continue;
    }
    const { tree, seen, stored } = treeAt(entry.root);
    const isUnchanged = seen[entry.id] === stats.end && importedFolder(tree).has(journalName(entry.id));
    const isSkipped = !tree.settings.enabled || stored.has(entry.id) || isUnchanged;
    const isNew = !isSkipped && noting(report.unread, entry.log ?? '', () => importLog(tree, found, report.unread));
    if (isNew === undefined) continue;
    report[isNew ? 'imported' : 'known']++;
    if (!isSkipped) seen[entry.id] = stats.end;
  }
  for (const root of new Set(logs.map(({ entry }) => entry.root).filter(Boolean))) {
    const { tree, seen } = treeAt(root);
    if (Object.keys(seen).length) importedFolder(tree).write(SEEN, { sizes: seen });
    closeIndex(tree);
    openIndex(tree).save();
    for (const warning of tree.warnings) project.warn(warning);
  }
  return report;
}

export const importCommand = defineCommand({
  usage: 'import',
  description: "Take in the hosts' existing logs for this repository",
  example: 'import --all-projects',
  options: { allProjects: flag('those of every project') },
  async run({ context, terminal, options }) {
    const data = await importLogs(context.project, options.allProjects, (done, all) =>
      terminal.showProgress(`Importing ${done} of ${all}…`),
    );
    const { imported, known, homeless, goneFolders, unread } = data;
    const lines = [
      `Imported ${count(imported, 'session')}${known ? `; ${known} had nothing new` : ''}.`,

      homeless &&
        `Left out, since the folder is gone and nothing ties it to this repository: ${count(homeless, 'session')} in ${listSome(
          goneFolders.map((folder) => inline(folder)),
          20,
        )}.`,
      unread.length && `${count(unread.length, 'log')} could not be read, or not whole:`,
      ...unread.slice(0, MOST_NAMED).map(({ log, why }) => `- ${inline(log, 400)}: ${inline(why, 200)}`),
      unread.length > MOST_NAMED && '`--json` names them all.',
    ];
    return { data, text: lines.filter(Boolean).join('\n') };
  },
});

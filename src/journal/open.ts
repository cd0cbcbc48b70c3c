import { relative } from 'node:path';
import { unlessBroken } from '../search/reach.ts';
import { repositorySessions } from '../store/archive.ts';
import type { Folder } from '../store/folder.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import { readOpenSession } from '../store/open-sessions.ts';
import { Project } from '../store/project.ts';
import { isOwnSession } from '../store/session-index.ts';
import { isInside, realPath, withSlashes } from '../system/files.ts';
import { MOVED } from '../work/state.ts';
import { sync } from './catch-up.ts';
import type { EventOf } from './events.ts';
import { findHostLog } from './host-logs.ts';
import type { Access } from './session.ts';
import { Session } from './session.ts';

/** The folder that a session began in, from the root. */
export function startFolder(project: Project, cwd: string): string {
  const real = realPath(cwd);
  return isInside(project.root, real) ? withSlashes(relative(project.root, real)) : '';
}

function openEvent(project: Project, entry: OpenSession): EventOf<'open'> {
  const { source, headless, log, process, briefedFrom, briefedAsFinished, branch, cwd } = entry;
  const folder = startFolder(project, cwd);
  // The host may spell the root through a link, as macOS does with /tmp.
  const spelled = realPath(cwd) === cwd ? project.root : cwd.slice(0, cwd.length - (folder ? folder.length + 1 : 0));
  const roots = [...new Set([project.root, ...(realPath(spelled) === project.root ? [spelled] : [])])];
  return {
    type: 'open',
    at: entry.at,
    source,
    roots,
    folder,
    headless,
    log,
    process,
    briefedFrom,
    briefedAsFinished,
    branch,
  };
}

/** A session that came from another repository has left that part of its log there. */
function skipEarlierPart(session: Session, from: string): void {
  for (const cursor of new Session(new Project(from), session.id, 'read').load().cursors.values())
    if (cursor.to > (session.cursors.get(cursor.log)?.to ?? 0))
      session.commit({ cursor: { ...cursor, from: cursor.to }, events: [] });
  if (session.state.ended === MOVED) session.record([{ type: 'reopen', at: Date.now() }]);
}

/** Loads an open session, and notes where and how it runs if that has changed. Its log is not read yet. */
export function loadOpenSession(project: Project, entry: OpenSession, access: Access, folder?: Folder): Session {
  const session = new Session(project, entry.id, access, folder).load();
  const { state } = session;
  const log = entry.log ?? state.log;
  if (entry.movedFrom) skipEarlierPart(session, entry.movedFrom);
  const isHere = state.roots[0] === project.root;
  // A Stop that nobody waited for may outlive its client, and then finds no process.
  const isSameHost = state.process?.pid === entry.process?.pid || (state.ended && !entry.process);
  if (isHere && state.source === entry.source && state.log === log && isSameHost) return session;
  const open = openEvent(project, { ...entry, log });
  session.record([isHere ? { ...open, folder: state.folder, roots: state.roots } : open]);
  return session;
}

function loadById(project: Project, id: string, access: Access): Session | undefined {
  if (isOwnSession(project, id)) {
    const session = new Session(project, id, access).load();
    // A journal that has lost its beginning no longer names its log, which may well be whole.
    const found = session.state.roots.length ? undefined : findHostLog(project, id);
    return found ? loadOpenSession(project, found, access) : session;
  }
  if (project.memory.has(`sessions/${id}`)) return undefined;
  const entry = readOpenSession(project.root, id) ?? findHostLog(project, id);
  return entry && loadOpenSession(project, entry, access);
}

/** A session by its full id, from the store or else from its host's log, and synced with that log. */
export function openSession(project: Project, id: string, access: Access, deadline?: number): Session | undefined {
  const session = loadById(project, id, access);
  return session && sync(session, deadline);
}

/** The same for reading, also from another work tree of the repository, or one that was removed. */
export function openAnywhere(project: Project, id: string): Session | undefined {
  if (project.memory.has(`sessions/${id}`)) return openSession(project, id, 'read');
  const stored = repositorySessions(project).find((session) => session.id === id);
  return stored ? sync(stored.load()) : openSession(project, id, 'read');
}

/** Runs `use` on each session of the repository, one in memory at a time. */
export function eachSession<T>(project: Project, use: (session: Session) => T): T[] {
  return repositorySessions(project).flatMap((stored) => unlessBroken(project, () => use(stored.copy().load())));
}

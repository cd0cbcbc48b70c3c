import { relative } from 'node:path';
import { type Fact, isFact } from '../facts/fact.ts';
import type { Folder } from '../store/folder.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import { readOpenSession } from '../store/open-sessions.ts';
import { isOwnSession, isStoredElsewhere } from '../store/places.ts';
import { Project } from '../store/project.ts';
import { hasExpired } from '../store/settings.ts';
import { factLog } from '../store/store.ts';
import { isInside, realPath, withSlashes } from '../system/files.ts';
import { MOVED } from '../work/state.ts';
import { sync } from './catch-up.ts';
import type { EventOf } from './events.ts';
import { findHostLog, statLog } from './host-logs.ts';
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
  const isExpired = entry && hasExpired(project, statLog(entry)?.writtenAt ?? entry.at);
  const session = entry && !isExpired ? loadOpenSession(project, entry, access) : undefined;
  return session ?? (isStoredElsewhere(project, id) ? undefined : fromFacts(project, id, access));
}

/** Stands for a session whose journal has expired or was deleted, while what it saved is still there. */
function fromFacts(project: Project, id: string, access: Access): Session | undefined {
  const log = factLog(project);
  const last = log.ofSessions([id]).findLast((entry): entry is Fact => isFact(entry) && log.stands(entry));
  if (!last) return undefined;
  const { at, branch } = last;
  const session = new Session(project, id, access).load();
  session.record([
    { type: 'open', at, source: 'cli', roots: [project.root], folder: '', headless: false, branch },
    { type: 'checkpoint', at },
    { type: 'end', at, reason: 'lost' },
  ]);
  return session;
}

/** A session by its full id, from the store or else from its host's log, and synced with that log. */
export function openSession(project: Project, id: string, access: Access, deadline?: number): Session | undefined {
  const session = loadById(project, id, access);
  return session && sync(session, deadline);
}

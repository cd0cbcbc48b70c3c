import { join, relative } from 'node:path';
import { syncDecisions } from '../decisions/registry.ts';
import { hostNamed } from '../hosts/registry.ts';
import type { EventOf } from '../session/events.ts';
import { mirrorJournal } from '../store/archive.ts';
import { writeCard } from '../store/cards.ts';
import { ingest, type Progress, type Source, withTail } from '../store/ingest.ts';
import { lastClearing, marksOf } from '../store/marks.ts';
import type { Project } from '../store/project.ts';
import { MEMORY } from '../store/project.ts';
import { type Access, Session } from '../store/session.ts';
import type { Ticket } from '../store/tickets.ts';
import { isInside, realPath, statOf, withSlashes } from '../system/files.ts';
import { showInSessionFile } from './session-file.ts';

/** The folder that a session began in, from the root. */
export function folderOf(project: Project, cwd: string): string {
  const real = realPath(cwd);
  return isInside(project.root, real) ? withSlashes(relative(project.root, real)) : '';
}

function openEvent(project: Project, ticket: Ticket): EventOf<'open'> {
  const { source, headless, log, process, briefedFrom, cwd } = ticket;
  const folder = folderOf(project, cwd);
  // The host may spell the root through a link, as macOS does with /tmp.
  const spelled = realPath(cwd) === cwd ? project.root : cwd.slice(0, cwd.length - (folder ? folder.length + 1 : 0));
  const roots = [...new Set([project.root, ...(realPath(spelled) === project.root ? [spelled] : [])])];
  return { type: 'open', at: ticket.at, source, roots, folder, headless, log, process, briefedFrom };
}

/** Loads the session on a ticket, and notes where and how it runs if that has changed. */
export function openTicket(project: Project, ticket: Ticket, access: Access): Session {
  const session = new Session(project, ticket.id, access).load();
  const { state } = session;
  const log = ticket.log ?? state.log;
  const isHere = state.roots[0] === project.root;
  if (isHere && state.source === ticket.source && state.log === log && state.process?.pid === ticket.process?.pid)
    return session;
  const open = openEvent(project, { ...ticket, log });
  session.record([isHere ? { ...open, folder: state.folder, roots: state.roots } : open]);
  return session;
}

function sourceOf({ project, state, id }: Session): Source | undefined {
  const host = hostNamed(state.source);
  // A copy of a project must not read on in the original's log.
  const [origin = project.root] = state.roots;
  if (origin !== project.root && statOf(join(origin, MEMORY, 'sessions', id))) return undefined;
  const log = state.log && (statOf(state.log) ? state.log : host?.findLog(id));
  return host && log ? { host, log, clearing: lastClearing(marksOf(project).read()) } : undefined;
}

export interface CaughtUp extends Progress {
  /** The session as of its log's end, even if the deadline left a part unread. */
  latest: Session;
}

/** Takes in what is new in the session's log. */
export function catchUp(session: Session, deadline: number): CaughtUp {
  const source = sourceOf(session);
  if (!source) return { latest: session, unread: 0, unrecognised: false };
  const progress = ingest(session, source, deadline);
  return { ...progress, latest: progress.unread ? withTail(session, source) : session };
}

/** Brings everything that derives from the journal up to date: the snapshot, the card, the copies and SESSION.md. */
export function persist(session: Session, { latest = session, askGit = false } = {}): void {
  if (!session.flush()) return;
  session.attempt(() => {
    writeCard(latest);
    mirrorJournal(session);
    marksOf(session.project).sync();
    syncDecisions(session.project);
    showInSessionFile(latest, askGit);
  });
}

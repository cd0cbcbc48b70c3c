import { randomUUID } from 'node:crypto';
import { Failure } from '../errors.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { applyOverrides } from '../facts/shown.ts';
import { sync } from '../journal/catch-up.ts';
import { openAnywhere, openSession } from '../journal/open.ts';
import type { ProcessId } from '../journal/records.ts';
import { type Access, Session } from '../journal/session.ts';
import { repositorySessions } from '../store/archive.ts';
import { listOpenSessions, readOpenSession } from '../store/open-sessions.ts';
import { isOwnSession, newestFirst, recentSummaries } from '../store/session-index.ts';
import type { CommandContext } from './caller.ts';
import { findPieceElsewhere, inherit, withWholePiece } from './join.ts';
import { findLatestHostWork, listSessions, pickLatestWork } from './latest.ts';
import type { State } from './state.ts';
import { branchOf, emptyState, isRealWork } from './state.ts';
import { summarizeSession, summaryBranch } from './summary.ts';

const MOST_PEEKED = 6;

export function newSession(
  { project, folder }: CommandContext,
  source: string,
  id: string = randomUUID(),
  process?: ProcessId,
): Session {
  const session = new Session(project, id, 'write');
  session.record([
    {
      type: 'open',
      at: Date.now(),
      source,
      roots: [project.root],
      folder,
      headless: false,
      process,
      branch: project.position().branch,
    },
  ]);
  return session;
}

/** A pulled session is its own machine's to write: it is never pushed from here, and the next pull replaces it. */
export function continuedHere(context: CommandContext, session: Session): Session {
  if (!session.state.pulled) return session;
  const heir = newSession(context, 'cli');
  inherit(heir, session);
  return heir;
}

/** The session with this id, or with the only id that starts so. */
export function findSession({ project }: CommandContext, id: string, access: Access): Session | undefined {
  if (isOwnSession(project, id)) return openSession(project, id, access);
  const stored = repositorySessions(project);
  const ids = [...new Set([...stored, ...listOpenSessions(project.root)].map((session) => session.id))];
  const matches = ids.includes(id) ? [id] : ids.filter((candidate) => candidate.startsWith(id));
  if (matches.length > 1)
    throw new Failure(
      `${matches.length} sessions start with "${id}": ${matches.slice(0, 5).join(', ')}. Give more of the id.`,
    );
  const archived =
    access === 'read'
      ? stored.find((session) => session.id === matches[0] && session.folder !== project.memory)
      : undefined;
  return archived ? sync(archived.load()) : openSession(project, matches[0] ?? id, access);
}

export function namedSession(context: CommandContext, id: string, access: Access): Session {
  const session = findSession(context, id, access);
  if (!session)
    throw new Failure(
      `There is no session "${id}" in ${context.project.root}. \`${context.command} history\` lists them.`,
    );
  return session;
}

/** The latest real work, running or not, stored or only in a host's log. */
export function latestSession({ project, folder, caller }: CommandContext, access: Access): Session | undefined {
  const entries = listOpenSessions(project.root);
  const { settled, running } = listSessions(project, caller?.id, entries);
  const unstored = entries
    .filter(({ id }) => id !== caller?.id && !project.memory.has(`sessions/${id}`))
    .slice(0, MOST_PEEKED)
    .flatMap(({ id }) => openSession(project, id, 'read') ?? [])
    .map((session) => summarizeSession(session.latest));
  // An agent is never handed another terminal's work unasked; a person at a shell means whatever is latest.
  const summaries = caller
    ? [...settled, ...unstored.filter(({ id }) => !running.some((summary) => summary.id === id))]
    : [...settled, ...running, ...unstored];
  const { branch } = project.position();
  const picked = pickLatestWork(
    project,
    summaries.filter((summary) => summary.real),
    folder,
  );
  const elsewhere =
    access !== 'read' || (picked && summaryBranch(picked) === branch) ? undefined : findPieceElsewhere(project, branch);
  if (elsewhere) return openAnywhere(project, elsewhere.head.id);
  const id = picked?.id ?? findLatestHostWork(project, project.root, caller ? [caller.id] : [])?.id;
  const session = id === undefined ? undefined : openSession(project, id, access);
  return session && withWholePiece(session);
}

export const callerSession = (context: CommandContext, access: Access): Session | undefined =>
  context.caller && openSession(context.project, context.caller.id, access);

/** The session that the caller took over, or was briefed from. After a change of branch, the new branch's work. */
export function briefedFrom(context: CommandContext, own: Session | undefined): Session | undefined {
  const entry = context.caller && readOpenSession(context.project.root, context.caller.id);
  const { branch } = context.project.position();
  const onBranch = entry?.branch && entry.branch !== branch ? latestSession(context, 'read') : undefined;
  if (onBranch && branchOf(onBranch.latest) === branch) return onBranch;
  const id = own?.state.ancestors.at(-1) ?? entry?.briefedFrom ?? own?.state.briefedFrom;
  const session = id === undefined || id.startsWith('target:') ? undefined : findSession(context, id, 'read');
  return session && withWholePiece(session);
}

function sessionToRead(context: CommandContext): Session | undefined {
  const own = callerSession(context, 'read');
  if (own && isRealWork(own.latest)) return withWholePiece(own);
  const trivial = (): Session | undefined => {
    const [summary] = context.caller ? [] : recentSummaries(context.project);
    return own?.state.turn ? own : summary && openSession(context.project, summary.id, 'read');
  };
  return briefedFrom(context, own) ?? latestSession(context, 'read') ?? trivial();
}

function sessionToWrite(context: CommandContext): Session | undefined {
  if (context.caller) return callerSession(context, 'write');
  const latest = latestSession(context, 'write');
  // A person at a shell means the terminal that they have just begun to use, though it has no real work yet.
  const { running } = listSessions(context.project, undefined);
  const [open] = newestFirst(running.filter(({ real, lastAt }) => !real && lastAt > (latest?.state.lastAt ?? 0)));
  return open ? openSession(context.project, open.id, 'write') : latest;
}

/** The session that a command is about, if there is one yet, synced with its log. docs/commands.md has the order. */
export function resolveSession(context: CommandContext, access: 'read' | 'write'): Session | undefined {
  if (context.named) return namedSession(context, context.named, access);
  return access === 'read' ? sessionToRead(context) : sessionToWrite(context);
}

/** That session's state as it may be shown. It is empty if there is no session. */
export const resolveState = (context: CommandContext): State =>
  applyOverrides(
    context.project,
    resolveSession(context, 'read')?.latest ?? emptyState(''),
    readSessionFile(context.project, true)?.added,
  );

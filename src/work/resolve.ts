import { randomUUID } from 'node:crypto';
import { Failure } from '../errors.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { openSession } from '../journal/open.ts';
import type { ProcessId } from '../journal/records.ts';
import { type Access, Session } from '../journal/session.ts';
import { listOpenSessions, readOpenSession } from '../store/open-sessions.ts';
import { isOwnSession } from '../store/places.ts';
import type { CommandContext } from './caller.ts';
import { chooseWork } from './choose.ts';
import { findLatestHostWork, findWorkElsewhere, listSessions, pickLatestWork } from './latest.ts';
import { pieceOf, workState } from './pieces.ts';
import type { Row } from './session-index.ts';
import { newestFirst, openIndex, openMember } from './session-index.ts';
import type { State } from './state.ts';
import { branchOf, isRealWork, memberId } from './state.ts';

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

/** A pulled session is its own machine's to write, and an earlier part of a session is over. A new one continues either. */
export function continuedHere(context: CommandContext, session: Session): Session {
  if (!session.state.pulled && session.canWrite) return session;
  const heir = newSession(context, 'cli');
  chooseWork(heir, { continues: memberId(session.state) });
  return heir;
}

/** The session with this id, or with the only id that starts so. */
export function findSession({ project }: CommandContext, id: string, access: Access): Session | undefined {
  if (isOwnSession(project, id)) return openSession(project, id, access);
  const stored = openIndex(project).sessions;
  const ids = [...new Set([...stored, ...listOpenSessions(project.root)].map((session) => session.id))];
  const matches = ids.includes(id) ? [id] : ids.filter((candidate) => candidate.startsWith(id));
  if (matches.length > 1)
    throw new Failure(
      `${matches.length} sessions start with "${id}": ${matches.slice(0, 5).join(', ')}. Give more of the id.`,
    );
  const row = access === 'read' ? stored.find((session) => session.id === matches[0]) : undefined;
  return row ? openMember(project, row.member) : openSession(project, matches[0] ?? id, access);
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
    .filter(
      ({ id }) => id !== caller?.id && !project.memory.has(`sessions/${id}`) && !running.some((row) => row.id === id),
    )
    .slice(0, MOST_PEEKED)
    .flatMap(({ id }) => openSession(project, id, 'read') ?? [])
    .flatMap((session) => pieceOf(session)?.members.find(({ id }) => id === session.id) ?? []);
  // An agent is never handed another terminal's work unasked; a person at a shell means whatever is latest.
  const rows = [...settled, ...(caller ? [] : running), ...unstored].filter(({ real }) => real);
  const picked = pickLatestWork(project, rows, folder);
  const isNamed = picked && branchOf(picked) === project.position().branch;
  const elsewhere = access === 'read' && !isNamed ? findWorkElsewhere(project) : undefined;
  const member =
    (elsewhere ?? picked)?.member ?? findLatestHostWork(project, project.root, caller ? [caller.id] : [])?.id;
  return member === undefined ? undefined : openMember(project, member, access);
}

export const callerSession = (context: CommandContext, access: Access): Session | undefined =>
  context.caller && openSession(context.project, context.caller.id, access);

/** The session that the caller took over, or was briefed from. After a change of branch, the new branch's work. */
export function briefedFrom(context: CommandContext, own: Session | undefined): Session | undefined {
  const entry = context.caller && readOpenSession(context.project.root, context.caller.id);
  const { branch } = context.project.position();
  const onBranch = entry?.branch && entry.branch !== branch ? latestSession(context, 'read') : undefined;
  if (onBranch && branchOf(onBranch.latest) === branch) return onBranch;
  const joined = own?.state.works.length ? pieceOf(own) : undefined;
  const other = joined?.members.find(({ id, real }) => real && id !== own?.id)?.member;
  const member = other ?? entry?.briefedFrom ?? own?.state.briefedFrom;
  return member === undefined || (joined && !other) ? undefined : openMember(context.project, member);
}

/** A session whose log has gone on since its last hook may by now show which work it continues. */
function linked(session: Session): Session {
  if (!session.isWritten && session.latest.turn > 0) chooseWork(session);
  return session;
}

function sessionToRead(context: CommandContext): Session | undefined {
  const own = callerSession(context, 'read');
  if (own && isRealWork(own.latest)) return linked(own);
  const trivial = (): Session | undefined => {
    const isHere = ({ place }: Row): boolean => place.root === context.project.root;
    const row = context.caller ? undefined : openIndex(context.project).sessions.find(isHere);
    return own?.state.turn ? own : row && openMember(context.project, row.member);
  };
  const found = briefedFrom(context, own) ?? latestSession(context, 'read') ?? trivial();
  return found && linked(found);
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
  workState(context.project, resolveSession(context, 'read'), readSessionFile(context.project, true)?.added);

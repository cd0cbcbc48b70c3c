import { randomUUID } from 'node:crypto';
import { Failure } from '../errors.ts';
import { cardOf } from '../session/card.ts';
import type { ProcessId, Source } from '../session/records.ts';
import { isRealWork } from '../session/state.ts';
import { allSessions } from '../store/archive.ts';
import { newestFirst, recentCards } from '../store/cards.ts';
import { type Access, Session } from '../store/session.ts';
import { readTicket, ticketsFor } from '../store/tickets.ts';
import { catchUp } from './checkpoint.ts';
import { openById } from './inheritance.ts';
import { latestHostWork, latestWork, neighboursOf } from './predecessor.ts';
import type { Scope } from './scope.ts';

const MOST_PEEKED = 6;

/** A command may take longer over a log than a hook may, but not for ever. */
export const patience = (): number => Date.now() + 20_000;

export function newSession(
  { project, folder }: Scope,
  source: Source,
  id: string = randomUUID(),
  process?: ProcessId,
): Session {
  const session = new Session(project, id, 'write');
  session.record([{ type: 'open', at: Date.now(), source, roots: [project.root], folder, headless: false, process }]);
  return session;
}

/** The session with this id, or with the only id that starts so. */
export function findSession({ project }: Scope, id: string, access: Access): Session | undefined {
  const stored = allSessions(project);
  const ids = [...new Set([...stored, ...ticketsFor(project.root)].map((session) => session.id))];
  const matches = ids.includes(id) ? [id] : ids.filter((candidate) => candidate.startsWith(id));
  if (matches.length > 1)
    throw new Failure(
      `${matches.length} sessions start with "${id}": ${matches.slice(0, 5).join(', ')}. Give more of the id.`,
    );
  const archived =
    access === 'read'
      ? stored.find((session) => session.id === matches[0] && session.folder !== project.memory)
      : undefined;
  return archived?.load() ?? openById(project, matches[0] ?? id, access);
}

export function namedSession(scope: Scope, id: string, access: Access): Session {
  const session = findSession(scope, id, access);
  if (!session)
    throw new Failure(`There is no session "${id}" in ${scope.project.root}. \`${scope.command} history\` lists them.`);
  return session;
}

/** The latest real work, running or not, stored or only in a host's log. */
export function latestSession({ project, folder, caller }: Scope, access: Access): Session | undefined {
  const tickets = ticketsFor(project.root);
  const { settled, running } = neighboursOf(project, caller?.id, patience(), tickets);
  const unstored = tickets
    .filter(({ id }) => id !== caller?.id && !project.memory.has(`sessions/${id}`))
    .slice(0, MOST_PEEKED)
    .flatMap(({ id }) => openById(project, id, 'read') ?? [])
    .map((session) => cardOf(catchUp(session, patience()).latest.state));
  // An agent is never handed another terminal's work unasked; a person at a shell means whatever is latest.
  const cards = caller
    ? [...settled, ...unstored.filter(({ id }) => !running.some((card) => card.id === id))]
    : [...settled, ...running, ...unstored];
  const id =
    latestWork(
      project,
      cards.filter((card) => card.real),
      folder,
    )?.id ?? latestHostWork(project, project.root, caller ? [caller.id] : [], patience())?.id;
  return id === undefined ? undefined : openById(project, id, access);
}

export const callerSession = (scope: Scope, access: Access): Session | undefined =>
  scope.caller && openById(scope.project, scope.caller.id, access);

/** The session that the caller took over, or was briefed from. */
export function briefedFrom(scope: Scope, own: Session | undefined): Session | undefined {
  const ticket = scope.caller && readTicket(scope.project.root, scope.caller.id);
  const id = own?.state.ancestors.at(-1) ?? ticket?.briefedFrom ?? own?.state.briefedFrom;
  return id === undefined || id.startsWith('target:') ? undefined : findSession(scope, id, 'read');
}

/** The session that a command which only reads is about. */
export function sessionToRead(scope: Scope): Session | undefined {
  if (scope.named) return namedSession(scope, scope.named, 'read');
  const own = callerSession(scope, 'read');
  if (own && isRealWork(catchUp(own, patience()).latest.state)) return own;
  const trivial = (): Session | undefined => {
    const [card] = scope.caller ? [] : recentCards(scope.project);
    return own?.state.turn ? own : card && openById(scope.project, card.id, 'read');
  };
  return briefedFrom(scope, own) ?? latestSession(scope, 'read') ?? trivial();
}

/** The stored or logged session that a command which writes acts on, if there is one yet. */
export function existingSessionToWrite(scope: Scope): Session | undefined {
  if (scope.named) return namedSession(scope, scope.named, 'write');
  if (scope.caller) return callerSession(scope, 'write');
  const latest = latestSession(scope, 'write');
  // A person at a shell means the terminal that they have just begun to use, though it has no real work yet.
  const { running } = neighboursOf(scope.project, undefined, patience());
  const [open] = newestFirst(running.filter(({ real, lastAt }) => !real && lastAt > (latest?.state.lastAt ?? 0)));
  return open ? openById(scope.project, open.id, 'write') : latest;
}

export const sessionToWrite = (scope: Scope): Session =>
  existingSessionToWrite(scope) ?? newSession(scope, 'cli', scope.caller?.id);

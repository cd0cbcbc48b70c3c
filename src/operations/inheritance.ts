import type { Card } from '../session/card.ts';
import { withoutForgotten } from '../session/forget.ts';
import { bequest, continues } from '../session/inherit.ts';
import type { State } from '../session/state.ts';
import { isOurs, readCards } from '../store/cards.ts';
import { marksOf, tombstonesIn } from '../store/marks.ts';
import type { Project } from '../store/project.ts';
import { type Access, Session } from '../store/session.ts';
import { readTicket } from '../store/tickets.ts';
import { isAlive } from '../system/processes.ts';
import { catchUp, openTicket, persist } from './checkpoint.ts';
import { findHostLog } from './host-logs.ts';

/** An open terminal. An MCP server outlives the conversations that use it, so it does not count. */
export const isRunning = ({ source, ended, process }: Pick<Card, 'source' | 'ended' | 'process'>): boolean =>
  source !== 'mcp' && !ended && isAlive(process) === true;

/** A session by its full id: from the store, or else from its ticket or its host's log. */
export function openById(project: Project, id: string, access: Access): Session | undefined {
  if (isOurs(project, id)) {
    const session = new Session(project, id, access).load();
    // A journal that has lost its beginning no longer names its log, which may well be whole.
    const found = session.state.roots.length ? undefined : findHostLog(project, id);
    return found ? openTicket(project, found, access) : session;
  }
  const ticket = project.memory.has(`sessions/${id}`)
    ? undefined
    : (readTicket(project.root, id) ?? findHostLog(project, id));
  return ticket && openTicket(project, ticket, access);
}

/** Makes `session` continue `earlier`. Doing so twice changes nothing. */
export function inherit(session: Session, earlier: State): void {
  if (!session.state.ancestors.includes(earlier.id)) inheritAgain(session, earlier);
}

/** Takes over what `earlier` holds now, also when it has gone on since it was first inherited from. */
export function inheritAgain(session: Session, earlier: State): void {
  if (earlier.id === session.id) return;
  session.record([bequest(withoutForgotten(earlier, tombstonesIn(marksOf(session.project).read())), Date.now())]);
}

export function inheritById(session: Session, id: string | undefined, deadline: number): void {
  const earlier = id && !session.state.ancestors.includes(id) ? openById(session.project, id, 'read') : undefined;
  if (earlier) inherit(session, catchUp(earlier, deadline).latest.state);
}

/** What inheritance depends on. Stop looks for an earlier session only when this has changed. */
export const footprintOf = ({ files, spec, turn }: State): string => `${files.length} ${spec?.ref} ${turn > 0}`;

/** Continues the latest earlier session that worked on the same spec or files. */
export function inheritIfRelated(session: Session, deadline: number): void {
  const { project, state, id } = session;
  if (!session.isStored) return;
  // A session that was briefed from a host's log brings that log into the store.
  if (state.briefedFrom && session.canWrite && !project.memory.has(`sessions/${state.briefedFrom}`)) {
    const source = openById(project, state.briefedFrom, 'try');
    if (source) persist(source, catchUp(source, deadline));
  }
  const related = readCards(project).find(
    (card) => card.id !== id && card.real && continues(state, card) && !isRunning(card),
  );
  if (related && !state.ancestors.includes(related.id) && isOurs(project, related.id))
    inheritById(session, related.id, deadline);
}

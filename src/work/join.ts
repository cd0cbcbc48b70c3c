import { withoutRemoved } from '../facts/shown.ts';
import { persist } from '../journal/catch-up.ts';
import type { EventOf } from '../journal/events.ts';
import { openAnywhere, openSession } from '../journal/open.ts';
import type { Session } from '../journal/session.ts';
import { isRunning } from '../journal/status.ts';
import { isImported, isStoredElsewhere } from '../store/archive.ts';
import type { Project } from '../store/project.ts';
import { recentSummaries } from '../store/session-index.ts';
import { inheritanceEvent } from './inherit.ts';
import { findLink } from './linking.ts';
import type { Piece } from './pieces.ts';
import { sourcesIn } from './pieces.ts';
import type { PlacedPiece } from './standing.ts';
import { archivedSummaries, isClosed, listRecentPieces, piecesOf, summaryOf, workBranchTest } from './standing.ts';
import type { State } from './state.ts';
import { branchOf, SET_ASIDE } from './state.ts';

/** Makes `session` continue `earlier`. Doing so twice changes nothing, unless `earlier` has gone on meanwhile. */
export function inherit(session: Session, earlier: Session, why?: EventOf<'inherit'>['why']): void {
  const { ancestors, inheritedUntil, isResumed } = session.state;
  const isKnown = ancestors.includes(earlier.id) && earlier.latest.lastAt <= inheritedUntil;
  if (earlier.id === session.id || (isKnown && (why !== 'asked' || isResumed))) return;
  session.record([{ ...inheritanceEvent(withoutRemoved(earlier.project, earlier.latest), Date.now()), why }]);
}

export function inheritById(session: Session, id: string | undefined, why?: 'branch'): void {
  const earlier = id && !session.state.ancestors.includes(id) ? openAnywhere(session.project, id) : undefined;
  if (earlier) inherit(session, earlier, why);
}

/** What a link depends on. Stop looks for a piece of work only when this has changed. */
export const footprintOf = (state: State): string =>
  `${state.files.length} ${state.spec?.ref} ${branchOf(state)} ${state.turn > 1 || `${state.turn} ${state.messages.length} ${state.turnStatus}`}`;

/** A piece's branch may have been worked on in another work tree, which may be gone by now. */
export function findPieceElsewhere(project: Project, branch: string | undefined): PlacedPiece | undefined {
  if (!workBranchTest(project)(branch)) return undefined;
  const isIt = (piece: PlacedPiece): boolean => piece.branch === branch && !isClosed(piece);
  return listRecentPieces(project, []).find(isIt) ?? piecesOf(project, archivedSummaries(project)).find(isIt);
}

/** Makes a session continue the piece of work that the evidence points to. It takes no real work later than `before`. */
export function joinPiece(session: Session, before = Number.POSITIVE_INFINITY): void {
  const { project, id } = session;
  if (!session.isStored || isImported(session) || session.state.ended === SET_ASIDE) return;
  const { briefedFrom, linkedOn, workBranch } = session.state;
  // A session that was briefed from a host's log brings that log into the store.
  if (
    briefedFrom &&
    session.canWrite &&
    !project.memory.has(`sessions/${briefedFrom}`) &&
    !isStoredElsewhere(project, briefedFrom)
  ) {
    const source = openSession(project, briefedFrom, 'try');
    if (source) persist(source);
  }
  // It began on a piece's branch, and then went off to work on another.
  if (linkedOn && workBranch && workBranch !== linkedOn)
    session.record([{ type: 'disown', at: Date.now(), ownWork: false }]);
  const { state } = session;
  if (state.isResumed || state.ancestors.some((ancestor) => ancestor.startsWith('target:'))) return;
  const others = recentSummaries(project, id).filter((summary) => summary.lastAt <= before || !summary.real);
  // A one-line session on this work displaces nothing, but it may hold a rule.
  for (const { id: other, real, progress } of others)
    if (!real && progress?.ancestors.includes(id)) inheritById(session, other);
  const pieces = piecesOf(project, others).filter((piece) => !isClosed(piece));
  // Another terminal's work is not taken over in the middle of its turn, unless a branch says that it is the same.
  const isAtRest = ({ head }: Piece): boolean => head.progress?.idle || !isRunning(head);
  const isWorkBranch = workBranchTest(project);
  const branches = { isWorkBranch, isGone: (name: string): boolean => project.git.lacksBranch(name) };
  const branch = branchOf(state);
  const link = findLink(
    state,
    pieces.filter((piece) => isAtRest(piece) || (isWorkBranch(branch) && piece.branch === branch)),
    branches,
  );
  const known = pieces.find(({ sessions }) =>
    sessions.some((other) => other === id || state.ancestors.includes(other)),
  );
  const piece = link?.piece ?? known;
  // A pull may have brought more of a session that this one continues.
  for (const other of others.filter(
    (each) => state.ancestors.includes(each.id) && each.lastAt > state.inheritedUntil,
  )) {
    const earlier = openAnywhere(project, other.id);
    if (earlier?.state.pulled) inherit(session, earlier);
  }
  if (piece)
    for (const source of sourcesIn(piece, branch))
      inheritById(session, source.id, link?.byBranch ? 'branch' : undefined);
  else if (briefedFrom && !state.ancestors.length && !project.memory.has(`sessions/${briefedFrom}`)) {
    const earlier = openAnywhere(project, briefedFrom);
    const distant = earlier && findLink(state, piecesOf(project, [summaryOf(earlier)]), branches);
    if (earlier && distant) inherit(session, earlier, distant.byBranch ? 'branch' : undefined);
  }
}

/** A session that is about to be told of gets what it missed of its piece, which an earlier release did not link. */
export function withWholePiece(session: Session): Session {
  joinPiece(session, session.latest.lastAt);
  return session;
}

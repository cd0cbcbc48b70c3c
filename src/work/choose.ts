import type { EventOf } from '../journal/events.ts';
import type { Session } from '../journal/session.ts';
import { isRunning } from '../journal/status.ts';
import { isImported } from '../store/places.ts';
import { findLink } from './linking.ts';
import { persist } from './persist.ts';
import { findPiece, isWorkBranch, listPieces, type Piece, pieceOf } from './pieces.ts';
import { openIndex, openMember } from './session-index.ts';
import { IDLE_LIMIT, isClosed } from './standing.ts';
import type { State } from './state.ts';
import { branchOf, memberId, SET_ASIDE, splitMemberId } from './state.ts';

// Which piece of work a session belongs to. Hooks, the CLI and the MCP server all ask here.

/** Besides the open pieces, a session is compared with this many of the latest. */
const RECENT = 12;

/** What a caller knows besides the session's own record. */
export interface Hints {
  /** A member of the piece that it is known to continue, as a fork continues the session that it came from. */
  continues?: string;
  /** What a client without a log reports of its work. */
  report?: string;
}

/** What a link depends on. Stop looks for a piece of work only when this has changed. */
export const footprintOf = (state: State): string =>
  `${state.files.length} ${state.spec?.ref} ${branchOf(state)} ${state.turn > 1 || `${state.turn} ${state.messages.length} ${state.turnStatus}`}`;

/** Makes a session a member of the piece that `member` is in. */
export function joinWork(session: Session, member: string, how: Pick<EventOf<'join'>, 'why' | 'leaves'>): void {
  const { project, id } = session;
  // A session that is known only from its host's log comes into the store, since the link would lead nowhere without it.
  const isKnown = openIndex(project).find(member)?.size || splitMemberId(member).id === id;
  const source = isKnown ? undefined : openMember(project, member, session.canWrite ? 'try' : 'read');
  if (source) persist(source);
  const piece = source ? pieceOf(source) : findPiece(project, member);
  if (!how.leaves && how.why !== 'asked' && piece?.has(memberId(session.state))) return;
  session.record([{ type: 'join', at: Date.now(), work: piece?.id ?? member, ...how }]);
}

/** The pieces that a session may continue, the latest first. */
function candidatesFor(session: Session): Piece[] {
  const { project, state } = session;
  const branch = branchOf(state);
  // It may have been briefed from a host's log.
  const briefed = state.briefedFrom && !findPiece(project, state.briefedFrom) && openMember(project, state.briefedFrom);
  if (briefed) pieceOf(briefed);
  const own = pieceOf(session);
  const isOnBranch = ({ members }: Piece): boolean =>
    isWorkBranch(project, branch) && members.some((member) => branchOf(member) === branch);
  // Another terminal's work is not taken over in the middle of its turn, unless a branch says that it is the same.
  const isAtRest = ({ head }: Piece): boolean => head.idle || !isRunning(head);
  const isHere = ({ members }: Piece): boolean => members.some(({ place }) => place.root === project.root);
  const mayBeOpen = ({ lastAt, summary }: Piece): boolean =>
    Date.now() - lastAt < IDLE_LIMIT && (summary.pending || !summary.committed);
  return listPieces(project)
    .filter((piece) => piece !== own && piece.head.real)
    .filter((piece, i) => {
      if (isOnBranch(piece)) return true;
      const isNear = isHere(piece) && (i < RECENT || (i < 4 * RECENT && mayBeOpen(piece)));
      return (isNear || piece.has(state.briefedFrom)) && (state.source === 'mcp' || isAtRest(piece));
    })
    .filter((piece) => !isClosed(piece));
}

/** Joins a session to the piece of work that the signs point to, if any. */
export function chooseWork(session: Session, { continues, report }: Hints = {}): void {
  const { project, state } = session;
  if (isImported(session) || state.ended === SET_ASIDE) return;
  // It began on a piece's branch, and then went off to work on another.
  if (state.linkedOn && state.workBranch && state.workBranch !== state.linkedOn)
    session.record([{ type: 'join', at: Date.now(), leaves: 'link' }]);
  if (continues) joinWork(session, continues, { why: 'evidence' });
  if (session.state.askedAt !== undefined || (report !== undefined && session.state.works.length)) return;
  const link = findLink(session.state, candidatesFor(session), {
    isWorkBranch: (branch): branch is string => isWorkBranch(project, branch),
    isGone: (branch) => project.git.lacksBranch(branch),
    report,
  });
  // Sharing a branch makes one piece before any link is stored, and the link has to outlast a change of branch.
  const own = pieceOf(session);
  const isByBranchAlone = !session.state.works.length && own && own.id !== memberId(session.state);
  if (isByBranchAlone) session.record([{ type: 'join', at: Date.now(), work: own.id, why: 'branch' }]);
  if (link) joinWork(session, link.piece.head.member, { why: link.why });
}

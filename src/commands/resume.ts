import { isAmong } from '../briefing/files.ts';
import type { EventOf } from '../journal/events.ts';
import type { Session } from '../journal/session.ts';
import { readOpenSession, writeOpenSession } from '../store/open-sessions.ts';
import type { CommandContext } from '../work/caller.ts';
import { joinWork } from '../work/choose.ts';
import { persist } from '../work/persist.ts';
import { Piece, pieceOf } from '../work/pieces.ts';
import {
  briefedFrom,
  callerSession,
  latestSession,
  namedSession,
  newSession,
  resolveSession,
} from '../work/resolve.ts';
import { openIndex, openMember } from '../work/session-index.ts';
import { branchOf, memberId } from '../work/state.ts';
import type { Briefing } from './brief.ts';
import { briefingOn } from './brief.ts';
import { defineCommand } from './define.ts';
import { findSessionOrWork } from './work.ts';

/** A session by its id, or else the latest session of the piece of work that these words name. */
function findEarlier(context: CommandContext, query: string, own: Session | undefined): Session {
  const found = findSessionOrWork(context, query);
  if (!(found instanceof Piece)) return found;
  const { member } = found.members.find((row) => row.real && row.member !== (own && memberId(own.state))) ?? found.head;
  return openMember(context.project, member) ?? openIndex(context.project).load(found.head);
}

/** What a session leaves when it takes up `earlier`'s work: its link to other work, and what it did on another branch. */
function whatItLeaves(heir: Session, earlier: Session, isNamed: boolean): EventOf<'join'>['leaves'] {
  const { project, state } = heir;
  const isSamePiece = pieceOf(heir)?.has(memberId(earlier.state));
  // An agent may name the other work before it changes branch, since that is how it learns which branch to go to.
  const isLeaving = (isNamed && !isSamePiece) || state.workBranch !== project.position().branch;
  const changes =
    state.workBranch && state.workBranch !== branchOf(earlier.latest) && isLeaving ? project.git.changes() : undefined;
  if (changes && state.files.length && !state.files.some(({ path }) => isAmong(path, changes))) return 'earlier turns';
  return state.works.length && !isSamePiece ? 'link' : undefined;
}

/** Prints the full briefing of a session or a piece of work, and makes the calling session continue it. */
export function resume(context: CommandContext, query: string | undefined): Briefing {
  const { project, caller } = context;
  const own = context.named ? namedSession(context, context.named, 'write') : callerSession(context, 'write');
  const earlier = query
    ? findEarlier(context, query, own)
    : (briefedFrom(context, own) ?? latestSession(context, 'read') ?? resolveSession(context, 'read'));
  const briefing = briefingOn(context, earlier);
  const heir = own ?? (caller && newSession(context, 'cli', caller.id));
  if (!heir || !earlier || memberId(earlier.state) === memberId(heir.state)) return briefing;
  joinWork(heir, memberId(earlier.state), { why: 'asked', leaves: whatItLeaves(heir, earlier, Boolean(query)) });
  persist(heir, { askGit: true });
  const entry = readOpenSession(project.root, heir.id);
  const briefed = {
    briefedFrom: memberId(earlier.state),
    briefedAsFinished: false,
    branch: project.position().branch,
    caughtUpAt: Date.now(),
  };
  if (entry) project.tryInUserFolder(() => writeOpenSession({ ...entry, ...briefed }));
  return briefing;
}

export const resumeCommand = defineCommand({
  usage: 'resume [work...]',
  description: 'Print a full briefing and continue that work: by session id, name, branch, pull request or a few words',
  example: 'resume coupon codes',
  run({ context, args }) {
    const data = resume(context, args.join(' ').trim() || undefined);
    return { data, text: data.briefing };
  },
});

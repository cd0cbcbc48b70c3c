import { isAmong } from '../briefing/files.ts';
import { persist } from '../journal/catch-up.ts';
import type { Session } from '../journal/session.ts';
import { readOpenSession, writeOpenSession } from '../store/open-sessions.ts';
import type { CommandContext } from '../work/caller.ts';
import { inherit, withWholePiece } from '../work/join.ts';
import {
  briefedFrom,
  callerSession,
  latestSession,
  namedSession,
  newSession,
  resolveSession,
} from '../work/resolve.ts';
import { setAside } from '../work/set-aside.ts';
import type { State } from '../work/state.ts';
import { branchOf } from '../work/state.ts';
import type { Briefing } from './brief.ts';
import { briefingOn } from './brief.ts';
import { defineCommand } from './define.ts';
import { findSessionOrWork } from './work.ts';

/** A session by its id, or else the latest session of the piece of work that these words name. */
function findEarlier(context: CommandContext, query: string, own: Session | undefined): Session {
  const found = findSessionOrWork(context, query);
  if (!('members' in found)) return withWholePiece(found);
  const { id } = found.members.find((member) => member.real && member.id !== own?.id) ?? found.head;
  return withWholePiece(namedSession(context, id, 'read'));
}

/** Drops what a session holds of other work than `earlier`'s: what it inherited, and what it did on another branch. */
function leaveOtherWork(heir: Session, earlier: State, isNamed: boolean): void {
  const { project, state } = heir;
  const line = [earlier.id, ...earlier.ancestors];
  if (line.includes(heir.id)) return;
  const isSamePiece = state.ancestors.some((id) => line.includes(id));
  // An agent may name the other work before it changes branch, since that is how it learns which branch to go to.
  const isLeaving = (isNamed && !isSamePiece) || state.workBranch !== project.position().branch;
  const changes =
    state.workBranch && state.workBranch !== branchOf(earlier) && isLeaving ? project.git.changes() : undefined;
  const ownWork =
    changes !== undefined && state.files.length > 0 && !state.files.some(({ path }) => isAmong(path, changes));
  if (ownWork) setAside(heir);
  if (ownWork || (state.ancestors.length && !isSamePiece)) heir.record([{ type: 'disown', at: Date.now(), ownWork }]);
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
  if (!heir || !earlier || earlier.id === heir.id) return briefing;
  leaveOtherWork(heir, earlier.latest, Boolean(query));
  inherit(heir, earlier, 'asked');
  persist(heir, { askGit: true });
  const entry = readOpenSession(project.root, heir.id);
  const briefed = {
    briefedFrom: earlier.id,
    briefedAsFinished: false,
    branch: project.position().branch,
    caughtUpAt: Date.now(),
  };
  if (entry) project.tryInUserFolder(() => writeOpenSession({ ...entry, ...briefed }));
  return briefing;
}

export const resumeCommand = defineCommand({
  usage: 'resume [work...]',
  description: 'Print a full briefing and continue that work: by session id, name, branch or a few words',
  example: 'resume coupon codes',
  run({ context, args }) {
    const data = resume(context, args.join(' ').trim() || undefined);
    return { data, text: data.briefing };
  },
});

import type { EventOf } from '../journal/events.ts';
import { interleave } from './combine.ts';
import { addMessages } from './dialogue.ts';
import { addNotes } from './notes.ts';
import type { State } from './state.ts';
import { branchOf, emptyState, SET_ASIDE } from './state.ts';
import { promptAt } from './turns.ts';

// What a `join` does to a session's state. Nothing of the other sessions comes into it.

const turnBegan = (state: State): number => promptAt(state, Number.POSITIVE_INFINITY)?.at ?? 0;

/** The part that a session is about to set aside. The turn under way belongs to it only if that has edited something. */
export function earlierPart(state: State): State {
  const began = turnBegan(state);
  const isOnlyLeaving = state.files.every(({ at }) => at < began);
  const messages = state.messages.filter(({ at }) => !isOnlyLeaving || at < began);
  return {
    ...state,
    messages,
    turn: messages.at(-1)?.turn ?? state.turn,
    branch: branchOf(state),
    calls: [],
    turnStatus: 'done',
    ended: SET_ASIDE,
  };
}

function beginPart(state: State): void {
  const began = turnBegan(state);
  const { messages, lastReply, turn } = state;
  const { files, commits, pullRequests, tasks, notes, failures } = emptyState(state.id);
  Object.assign(state, { files, commits, pullRequests, tasks, notes, failures, messages: [], dialogueSize: 0 });
  Object.assign(state, {
    workBranch: undefined,
    plan: undefined,
    title: undefined,
    curation: undefined,
    leftOut: undefined,
  });
  addMessages(
    state,
    messages.filter(({ at, from }) => !from && at >= began),
  );
  state.lastReply = lastReply?.turn === turn ? lastReply : undefined;
  state.part++;
}

export function noteJoin(state: State, { at, work, why, leaves }: EventOf<'join'>): void {
  if (leaves === 'earlier turns') beginPart(state);
  if (leaves) {
    Object.assign(state, { works: [], linkedOn: undefined, hasLeft: true });
    state.messages = state.messages.filter(({ from }) => !from);
    state.notes = state.notes.filter(({ from }) => !from);
  }
  if (why === 'branch' && !state.works.length && !state.workBranch) state.linkedOn = state.branch;
  if (why === 'asked' || why === 'target') Object.assign(state, { askedAt: at, linkedOn: undefined });
  if (work && !state.works.includes(work)) state.works.push(work);
}

/** What an earlier release had copied from a session that has expired since. */
export function noteCopy(state: State, { messages, notes, failures }: EventOf<'copy'>): void {
  const own = state.messages;
  Object.assign(state, { messages: [], dialogueSize: 0 });
  addMessages(
    state,
    interleave(
      messages.filter(({ text }) => text),
      own,
    ),
  );
  addNotes(
    state,
    notes.filter(({ source }) => source === 'summary' || source === 'task'),
  );
  state.failures = [...failures.filter(({ command }) => command), ...state.failures];
}

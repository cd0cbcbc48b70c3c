import { randomUUID } from 'node:crypto';
import { withoutRemoved } from '../facts/shown.ts';
import { persist } from '../journal/catch-up.ts';
import type { SessionEvent } from '../journal/events.ts';
import { Session } from '../journal/session.ts';
import { inheritanceEvent } from './inherit.ts';
import { branchOf, SET_ASIDE } from './state.ts';
import { promptAt } from './turns.ts';

/**
 * A session is in one piece of work. Before it turns to another, what it has done so far is handed to a closed session
 * that stands for it, so that this work is still listed and can be resumed.
 */
export function setAside({ project, state, id }: Session): void {
  const { source, roots, folder, headless, ancestors, files, lastAt } = state;
  const turnBegan = promptAt(state, Number.POSITIVE_INFINITY)?.at ?? lastAt;
  const isOnlyLeaving = files.every(({ at }) => at < turnBegan);
  const before = { ...state, messages: state.messages.filter(({ at }) => !isOnlyLeaving || at < turnBegan) };
  const standIn = new Session(project, randomUUID(), 'write');
  standIn.record([
    { type: 'open', at: lastAt, source, roots, folder, headless, branch: branchOf(state), briefedFrom: id },
    // It does not name the session itself, which would join the two pieces.
    { ...inheritanceEvent(withoutRemoved(project, before), lastAt), from: ancestors },
    ...files.map(({ path, at }): SessionEvent => ({ type: 'edit', at, path })),
    { type: 'end', at: lastAt, reason: SET_ASIDE },
  ]);
  persist(standIn);
}

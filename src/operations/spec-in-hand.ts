import { specName } from '../session/files.ts';
import { idOf, isOpenItem } from '../session/notes.ts';
import { openTasks } from '../session/state.ts';
import type { Spec } from '../specs/spec.ts';
import type { Session } from '../store/session.ts';
import { contains, coverage, isSimilar } from '../text/words.ts';
import { catchUp, persist } from './checkpoint.ts';
import { inheritIfRelated } from './inheritance.ts';
import type { Scope } from './scope.ts';
import { existingSessionToWrite, patience } from './subject.ts';

/** Notes that the session has run a command on a spec. */
export function takeInHand(scope: Scope, path: string): void {
  const session = existingSessionToWrite(scope);
  if (!session) return;
  catchUp(session, patience());
  session.record([{ type: 'spec', at: Date.now(), ref: path }]);
  // A person who ticks a box at a shell does not join one piece of work to another.
  if (scope.caller) inheritIfRelated(session, patience());
  persist(session, { askGit: true });
}

/** Closes the session's steps, blockers, goal and file notes that pass a test. Returns the session, not yet persisted. */
function closeWhere(scope: Scope, isDone: (text: string) => boolean): Session | undefined {
  const session = existingSessionToWrite(scope);
  if (!session) return undefined;
  const { state } = catchUp(session, patience()).latest;
  const notes = state.notes.filter((note) => isOpenItem(note) || note.kind === 'goal' || note.kind === 'file');
  const done = [...notes, ...openTasks(state)].filter(({ text }) => isDone(text)).map(({ text }) => idOf(text));
  if (done.length) session.record([{ type: 'save', at: Date.now(), items: [], done }]);
  return session;
}

/** Closes a saved step that says the same as a spec's step which is now ticked. */
export const closeStep = (scope: Scope, step: string): void =>
  void closeWhere(scope, (text) => isSimilar(text, step, 0.9));

/** Closes what was about a spec which is now complete. */
export function closeSpecItems(scope: Scope, spec: Spec): void {
  const session = closeWhere(
    scope,
    (text) =>
      contains(text, spec.name) ||
      contains(text, spec.title) ||
      spec.main.steps.some((step) => coverage(step.text, text) >= 0.75 || coverage(text, step.text) >= 0.75),
  );
  if (!session) return;
  const { spec: inHand } = session.state;
  if (inHand && specName(inHand.ref).toLowerCase() === spec.name.toLowerCase())
    session.record([{ type: 'spec', at: Date.now(), ref: '' }]);
  persist(session, { askGit: true });
}

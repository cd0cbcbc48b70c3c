import { specName } from '../session/files.ts';
import { idOf, isOpenItem } from '../session/notes.ts';
import { openTasks } from '../session/state.ts';
import type { Spec } from '../specs/spec.ts';
import { contains, coverage } from '../text/words.ts';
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

/** Closes the steps, blockers and goal that were about a spec which is now complete. */
export function closeSpecItems(scope: Scope, spec: Spec): void {
  const session = existingSessionToWrite(scope);
  if (!session) return;
  const { state } = catchUp(session, patience()).latest;
  const isAboutIt = (text: string): boolean =>
    contains(text, spec.name) ||
    contains(text, spec.title) ||
    spec.main.steps.some((step) => coverage(step.text, text) >= 0.75 || coverage(text, step.text) >= 0.75);
  const items = [
    ...state.notes.filter((note) => isOpenItem(note) || note.kind === 'goal' || note.kind === 'file'),
    ...openTasks(state),
  ];
  const done = items.filter(({ text }) => isAboutIt(text)).map(({ text }) => idOf(text));
  const wasInHand = state.spec && specName(state.spec.ref).toLowerCase() === spec.name.toLowerCase();
  if (wasInHand) session.record([{ type: 'spec', at: Date.now(), ref: '' }]);
  if (done.length) session.record([{ type: 'save', at: Date.now(), items: [], done }]);
  persist(session, { askGit: true });
}

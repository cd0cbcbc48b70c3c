import { itemId } from '../../facts/ids.ts';
import { persist } from '../../journal/catch-up.ts';
import type { Session } from '../../journal/session.ts';
import type { Spec } from '../../specs/spec.ts';
import { coverage, isSimilar } from '../../text/overlap.ts';
import { contains } from '../../text/words.ts';
import type { CommandContext } from '../../work/caller.ts';
import { specName } from '../../work/files.ts';
import { joinPiece } from '../../work/join.ts';
import { isOpenItem } from '../../work/notes.ts';
import { continuedHere, resolveSession } from '../../work/resolve.ts';
import { openTasks } from '../../work/state.ts';

/** Notes that the session has run a command on a spec. */
export function activateSpec(context: CommandContext, path: string): void {
  const session = resolveSession(context, 'write');
  if (!session) return;

  session.record([{ type: 'spec', at: Date.now(), ref: path }]);
  // A person who ticks a box at a shell does not join one piece of work to another.
  if (context.caller) joinPiece(session);
  persist(session, { askGit: true });
}

/** Closes the session's steps, blockers, goal and file notes that pass a test. The caller persists the session. */
function closeWhere(context: CommandContext, isDone: (text: string) => boolean): Session | undefined {
  const session = resolveSession(context, 'write');
  if (!session) return undefined;
  const state = session.latest;
  const notes = state.notes.filter((note) => isOpenItem(note) || note.kind === 'goal' || note.kind === 'file');
  const done = [...notes, ...openTasks(state)].filter(({ text }) => isDone(text)).map(({ text }) => itemId(text));
  if (!done.length) return session;
  const own = continuedHere(context, session);
  own.record([{ type: 'save', at: Date.now(), items: [], done }]);
  if (own !== session) persist(own);
  return own;
}

/** Closes a saved step that says the same as a spec's step which is now ticked. */
export const closeStep = (context: CommandContext, step: string): void =>
  void closeWhere(context, (text) => isSimilar(text, step, 0.9));

/** Closes what was about a spec which is now complete. */
export function closeSpecItems(context: CommandContext, spec: Spec): void {
  const session = closeWhere(
    context,
    (text) =>
      contains(text, spec.name) ||
      contains(text, spec.title) ||
      spec.main.steps.some((step) => coverage(step.text, text) >= 0.75 || coverage(text, step.text) >= 0.75),
  );
  if (!session) return;
  const { spec: active } = session.state;
  if (active && specName(active.ref).toLowerCase() === spec.name.toLowerCase())
    session.record([{ type: 'spec', at: Date.now(), ref: '' }]);
  persist(session, { askGit: true });
}

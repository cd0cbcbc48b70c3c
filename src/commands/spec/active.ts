import { itemId, itemKey } from '../../facts/ids.ts';
import { isOpenItem } from '../../facts/notes.ts';
import type { Session } from '../../journal/session.ts';
import type { Spec } from '../../specs/spec.ts';
import type { CommandContext } from '../../work/caller.ts';
import { chooseWork } from '../../work/choose.ts';
import { specName } from '../../work/files.ts';
import { persist } from '../../work/persist.ts';
import { continuedHere, resolveSession } from '../../work/resolve.ts';
import { openTasks } from '../../work/state.ts';
import { saveInto, stateToChange } from '../save.ts';

/** Notes that the session has run a command on a spec. */
export function activateSpec(context: CommandContext, path: string): void {
  const session = resolveSession(context, 'write');
  if (!session) return;

  session.record([{ type: 'spec', at: Date.now(), ref: path }]);
  // A person who ticks a box at a shell does not join one piece of work to another.
  if (context.caller) chooseWork(session);
  persist(session, { askGit: true });
}

/** Closes the session's steps, blockers, goal and file notes that pass a test. The caller persists the session. */
function closeWhere(context: CommandContext, isDone: (text: string) => boolean): Session | undefined {
  const session = resolveSession(context, 'write');
  if (!session) return undefined;
  const state = stateToChange(session);
  const notes = state.notes.filter((note) => isOpenItem(note) || note.kind === 'goal' || note.kind === 'file');
  const tasks = openTasks(state).map(({ text }) => ({ id: itemId(text), text }));
  const done = [...notes, ...tasks].filter(({ text }) => isDone(text));
  if (!done.length) return session;
  const own = continuedHere(context, session);
  saveInto(own, { items: [], dropped: done });
  return own;
}

/** Closes a saved step that is, word for word, a spec's step which is now ticked. */
export const closeStep = (context: CommandContext, step: string): void =>
  void closeWhere(context, (text) => itemKey(text) === itemKey(step));

/** Closes what was about a spec which is now complete: its steps word for word, its title, and whatever names its file. */
export function closeSpecItems(context: CommandContext, spec: Spec): void {
  const own = new Set(
    [spec.title, ...spec.documents.flatMap(({ steps }) => steps.map(({ text }) => text))].map(itemKey),
  );
  const session = closeWhere(
    context,
    (text) => own.has(itemKey(text)) || spec.paths.some((path) => text.includes(path)),
  );
  if (!session) return;
  const { spec: active } = session.state;
  if (active && specName(active.ref).toLowerCase() === spec.name.toLowerCase())
    session.record([{ type: 'spec', at: Date.now(), ref: '' }]);
  persist(session, { askGit: true });
}

import { mergeCurations } from '../briefing/curator/curation.ts';
import { isSuperseded } from '../checks/failures.ts';
import { itemId } from '../facts/ids.ts';
import type { EventOf } from '../journal/events.ts';
import type { FailedRun, Message, Note } from '../journal/records.ts';
import { addMessages } from './dialogue.ts';
import { addNotes, isOpenItem, MOST_CLOSED } from './notes.ts';
import { openTasks, type State } from './state.ts';
import { dialogueSize } from './thin.ts';
import { promptAt } from './turns.ts';

const MOST_ANCESTORS = 100;
const MOST_FILES = 60;
/** What a continuing session takes over: the person's words, the notes and whatever is still open. */
export function inheritanceEvent(earlier: State, at: number): EventOf<'inherit'> {
  const mark = <T extends { from?: string }>(record: T): T => ({ ...record, from: record.from ?? earlier.id });
  const done = earlier.tasks.filter(({ status }) => status === 'completed').map(({ text }) => itemId(text));
  const tasks = openTasks(earlier).map(
    ({ text }): Note => ({ kind: 'next', text, id: itemId(text), at: earlier.lastAt, source: 'task' }),
  );
  return {
    type: 'inherit',
    at,
    from: [...earlier.ancestors, earlier.id],
    messages: earlier.messages.map(mark),
    notes: [...earlier.notes, ...tasks].map(mark),
    failures: earlier.failures.map(mark),
    files: [...earlier.earlierFiles, ...earlier.files.map(({ path }) => path)].slice(-MOST_FILES),
    spec: earlier.spec?.ref,
    closed: [...earlier.closed, ...done],
    lifted: earlier.lifted,
    curation: earlier.curation,
    until: Math.max(earlier.lastAt, earlier.inheritedUntil),
  };
}

/** Other sessions' messages go between this one's turns, by their time, and never after its last. */
function interleave(inherited: Message[], own: Message[]): Message[] {
  const waiting = inherited.toSorted((a, b) => a.at - b.at);
  const last = own.findLast(({ via }) => via === 'prompt');
  const merged = own.flatMap((message, i) => {
    if (i && message.via !== 'prompt') return [message];
    const later = message === last || !last || !message.at ? -1 : waiting.findIndex(({ at }) => at > message.at);
    return [...waiting.splice(0, later < 0 ? waiting.length : later), message];
  });
  return [...waiting, ...merged];
}

function inheritNotes(
  state: State,
  { notes, closed = [], lifted = [], until = 0, from, why }: EventOf<'inherit'>,
): void {
  // Of steps, blockers and the goal, the newer list stands, unless the two are lists of different work.
  const isOtherWork = why === 'asked' && !from.some((id) => id === state.id || state.ancestors.includes(id));
  const isOutdatedBy = (others: Note[], note: Note): boolean =>
    ((isOpenItem(note) && !isOtherWork) || note.kind === 'goal') &&
    others.some(
      (other) =>
        other.kind === note.kind &&
        other.at > note.at &&
        other.source !== 'task' &&
        (note.kind !== 'goal' || other.source === 'saved' || note.source !== 'saved'),
    );
  const taken = notes.filter(
    (note) =>
      note.from !== state.id &&
      !state.closed.includes(note.id) &&
      !(note.source === 'task' && state.tasks.length > 0) &&
      !isOutdatedBy(state.notes, note),
  );
  const isClosed = (note: Note): boolean =>
    closed.includes(note.id) && note.at <= until && !notes.some(({ id }) => id === note.id);
  const mine = state.notes.filter((note) => !isOutdatedBy(taken, note) && !isClosed(note));
  const marked = mine.map((note) => ({
    ...note,
    liftedAt: note.liftedAt ?? notes.find(({ id, at }) => id === note.id && at === note.at)?.liftedAt,
  }));
  state.notes = [];
  addNotes(
    state,
    [...taken, ...marked].sort((a, b) => a.at - b.at),
  );
  for (const task of state.tasks) if (closed.includes(itemId(task.text))) task.status = 'completed';
  state.closed = [...new Set([...closed, ...state.closed])].slice(-MOST_CLOSED);
  state.lifted = [...new Map([...lifted, ...state.lifted].map((each) => [each.id, each])).values()].slice(-MOST_CLOSED);
}

export function noteInheritance(state: State, inherit: EventOf<'inherit'>): void {
  const { from, messages, failures, files, spec, until = 0, why } = inherit;
  const isNew = (record: { from?: string }): boolean => record.from !== state.id;
  const keyOf = (message: Message): string => `${message.at} ${message.who} ${message.text.slice(0, 20)}`;
  const known = new Set(state.messages.map(keyOf));
  const own = state.messages.filter((message) => !message.from);
  const inherited = [
    ...state.messages.filter((message) => message.from),
    ...messages.filter((message) => isNew(message) && !known.has(keyOf(message))),
  ];
  state.messages = [];
  state.dialogueSize = 0;
  addMessages(state, interleave(inherited, own));

  inheritNotes(state, inherit);
  state.curation = mergeCurations(state.curation, inherit.curation);
  const isSame = (a: FailedRun, b: FailedRun): boolean => a.command === b.command && a.at === b.at;
  // A session that carried this one on has taken over its failures, and lists those that are left.
  const isMended = (failure: FailedRun): boolean =>
    from.includes(state.id) && failure.at < until && !failures.some((other) => isSame(other, failure));
  const standing = failures.filter(
    (failure) =>
      isNew(failure) && !isSuperseded(state, failure) && !state.failures.some((mine) => isSame(mine, failure)),
  );
  state.failures = [
    ...standing.map((failure) => ({ ...failure, turn: state.turn })),
    ...state.failures.filter((failure) => !isMended(failure)),
  ];
  state.earlierFiles = [...new Set([...state.earlierFiles, ...files])].slice(-MOST_FILES);
  if (why === 'branch' && !state.ancestors.length) state.linkedOn = state.workBranch ? undefined : state.branch;
  if (why === 'asked') Object.assign(state, { isResumed: true, linkedOn: undefined });
  state.ancestors = [...new Set([...state.ancestors, ...from])].filter((id) => id !== state.id).slice(-MOST_ANCESTORS);
  state.inheritedUntil = Math.max(state.inheritedUntil, until);
  if (spec) state.spec ??= { ref: spec, at: 0 };
}

/** Drops what was inherited, and with `ownWork` the session's earlier turns too. The journal keeps both. */
export function noteDisowning(state: State, { ownWork }: EventOf<'disown'>): void {
  const turnBegan = promptAt(state, Number.POSITIVE_INFINITY)?.at ?? 0;
  const stays = ({ from, at }: { from?: string; at: number }): boolean => !from && (!ownWork || at >= turnBegan);
  state.messages = state.messages.filter(stays);
  state.dialogueSize = dialogueSize(state.messages);
  // The turn may have begun on the branch that is being left.
  state.notes = state.notes.filter((note) => stays(note) && !(ownWork && note.branch === state.workBranch));
  state.failures = state.failures.filter(stays);
  if (state.spec?.at === 0) state.spec = undefined;
  Object.assign(state, {
    ancestors: [],
    inheritedUntil: 0,
    earlierFiles: [],
    linkedOn: undefined,
    curation: undefined,
  });
  if (!ownWork) return;
  const { lastReply, turn } = state;
  Object.assign(state, { files: [], commits: [], tasks: [], workBranch: undefined, plan: undefined, title: undefined });
  state.lastReply = lastReply?.turn === turn ? lastReply : undefined;
}

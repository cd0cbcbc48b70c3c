import { mergeCurations } from '../briefing/curator/curation.ts';
import { isSuperseded } from '../checks/failures.ts';
import { addPullRequests } from '../checks/pull-requests.ts';
import { itemId } from '../facts/ids.ts';
import type { FailedRun, Message, Note } from '../journal/records.ts';
import { addMessages } from './dialogue.ts';
import { addNotes } from './notes.ts';
import type { State } from './state.ts';
import { openTasks } from './state.ts';

// The state of a piece of work is its sessions' states, combined when it is read.

const MOST_FILES = 60;

/** Other sessions' messages go between this one's turns, by their time, and never after its last. */
export function interleave(others: Message[], own: Message[]): Message[] {
  // A fork's log repeats the messages of the session that it came from.
  const keyOf = ({ at, who, text }: Message): string => `${at} ${who} ${text.slice(0, 20)}`;
  const known = new Set(own.map(keyOf));
  const waiting = others.filter((message) => !known.has(keyOf(message)));
  const last = own.findLast(({ via }) => via === 'prompt');
  const merged = own.flatMap((message, i) => {
    if (i && message.via !== 'prompt') return [message];
    const later = message === last || !last || !message.at ? -1 : waiting.findIndex(({ at }) => at > message.at);
    return [...waiting.splice(0, later < 0 ? waiting.length : later), message];
  });
  return [...waiting, ...merged];
}

/** A session's open tasks, as steps for the sessions after it. */
const stepsOf = (state: State): Note[] =>
  openTasks(state).map(({ text }) => ({ kind: 'next', text, id: itemId(text), at: state.lastAt, source: 'task' }));

/** The state of `own`, with what `other` adds: words, summaries' notes, open tasks, failures and the names of files. */
export function combine(other: State, own: State): State {
  const mark = <T extends { from?: string }>(record: T): T => ({ ...record, from: record.from ?? other.id });
  const messages = interleave(other.messages.map(mark), own.messages);
  const notes = [...other.notes, ...stepsOf(other)].filter(({ source }) => source !== 'task' || !own.tasks.length);
  const isRepeat = ({ at, command }: FailedRun): boolean =>
    own.failures.some((run) => run.at === at && run.command === command);
  const done = new Set(other.tasks.filter(({ status }) => status === 'completed').map(({ text }) => text));
  const isLater = other.lastAt > own.lastAt;
  return {
    ...own,
    messages,
    dialogueSize: other.dialogueSize + own.dialogueSize,
    leftOut: (other.leftOut ?? own.leftOut) && { typed: (other.leftOut?.typed ?? 0) + (own.leftOut?.typed ?? 0) },
    notes: [...notes.map(mark), ...own.notes],
    lifted: [...other.lifted, ...own.lifted],
    tasks: own.tasks.map((task) => (isLater && done.has(task.text) ? { ...task, status: 'completed' } : task)),
    failures: [
      ...other.failures
        .filter((failure) => !isSuperseded(own, failure) && !isRepeat(failure))
        .map((failure) => ({ ...mark(failure), turn: own.turn })),
      ...own.failures.filter(
        (failure) => !isSuperseded(other, failure) || other.failures.some(({ at }) => at === failure.at),
      ),
    ],
    earlierFiles: [...new Set([...other.earlierFiles, ...other.files.map(({ path }) => path)])].slice(-MOST_FILES),
    spec: own.spec ?? (other.spec && { ref: other.spec.ref, at: 0 }),
    pullRequests: addPullRequests(other.pullRequests, own.pullRequests),
    earlierTitle: other.earlierTitle ?? other.title,
    curation: mergeCurations(own.curation, other.curation),
    ancestors: [...new Set([...other.ancestors, other.id])].filter((id) => id !== own.id),
  };
}

/** The same within the limits of one session's state, so that a piece's cache does not grow with its sessions. */
export function bounded(combined: State): State {
  const state: State = { ...combined, messages: [], dialogueSize: 0, notes: [], lifted: combined.lifted.slice(-500) };
  addMessages(state, combined.messages);
  for (const note of combined.notes.toSorted((a, b) => a.at - b.at)) addNotes(state, [note]);
  return state;
}

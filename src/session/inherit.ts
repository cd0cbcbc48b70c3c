import { largePattern } from '../text/pattern.ts';
import { asksToContinue } from './answers.ts';
import { isSuperseded } from './commands/failures.ts';
import { addMessages } from './dialogue.ts';
import type { EventOf } from './events.ts';
import { specName } from './files.ts';
import { itemId } from './ids.ts';
import { addNotes, isOpenItem } from './notes.ts';
import type { Message, Note } from './records.ts';
import { openTasks, type State } from './state.ts';
import type { SessionSummary } from './summary.ts';
import { thinOut } from './thin.ts';

const INHERITED_TEXT = 36_000;
const MOST_ANCESTORS = 100;
const MOST_FILES = 60;
// Unrelated pieces of work touch these alike.
const SHARED_BY_ALL = largePattern(
  /(?:^|\/)(?:(?:readme|changelog|claude|agents|gemini|todo)(?:\.\w+)*|package(?:-lock)?\.json|[\w.-]*\.lockb?|pnpm-[\w]+\.yaml|cargo\.toml|pyproject\.toml|setup\.(?:py|cfg)|requirements[\w-]*\.txt|go\.(?:mod|sum)|gemfile|mix\.exs|pom\.xml|build\.gradle(?:\.kts)?|composer\.json|tsconfig\.json|makefile|\.gitignore|\.env[\w.]*|settings(?:\.local)?\.json)$/i,
);

/** Whether a session carries on the summarised work: the same spec, the same files, or a plain "continue". */
export function continues(state: State, summary: SessionSummary): boolean {
  if (state.spec && summary.spec === specName(state.spec.ref)) return true;
  if (state.files.some(({ path }) => summary.files.includes(path) && !SHARED_BY_ALL.test(path))) return true;
  const opening = state.messages.find((message) => message.who === 'person' && !message.from);
  // Notes saved outside any session have no files by which later work could be known as theirs.
  const isOnlyNotes = (summary.source === 'cli' || summary.source === 'mcp') && !summary.files.length;
  return summary.id === state.briefedFrom && opening !== undefined && (isOnlyNotes || asksToContinue(opening.text));
}

/** What a continuing session takes over: the person's words, the notes and whatever is still open. */
export function inheritanceEvent(earlier: State, at: number): EventOf<'inherit'> {
  const mark = <T extends { from?: string }>(record: T): T => ({ ...record, from: record.from ?? earlier.id });
  const tasks = openTasks(earlier).map(
    ({ text }): Note => ({ kind: 'next', text, id: itemId(text), at: earlier.lastAt, source: 'task' }),
  );
  return {
    type: 'inherit',
    at,
    from: [...earlier.ancestors, earlier.id],
    messages: thinOut(earlier.messages, INHERITED_TEXT).map(mark),
    notes: [...earlier.notes, ...tasks].map(mark),
    failures: earlier.failures.map(mark),
    files: [...earlier.earlierFiles, ...earlier.files.map(({ path }) => path)].slice(-MOST_FILES),
    spec: earlier.spec?.ref,
  };
}

export function noteInheritance(state: State, inherit: EventOf<'inherit'>): void {
  const { from, messages, notes, failures, files, spec } = inherit;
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
  addMessages(state, [...inherited.sort((a, b) => a.at - b.at), ...own]);

  // What this session has already said about the goal or the next steps is newer.
  const isOutdated = (note: Note): boolean =>
    state.closed.includes(note.id) ||
    (note.source === 'task' && state.tasks.length > 0) ||
    state.notes.some((mine) => mine.kind === note.kind && (isOpenItem(note) || note.kind === 'goal'));
  const mine = state.notes;
  const taken = notes.filter((note) => isNew(note) && !isOutdated(note));
  state.notes = [];
  addNotes(state, [...taken, ...mine]);

  const standing = failures.filter((failure) => isNew(failure) && !isSuperseded(state, failure));
  state.failures = [...standing.map((failure) => ({ ...failure, turn: state.turn })), ...state.failures];
  state.earlierFiles = [...new Set([...state.earlierFiles, ...files])].slice(-MOST_FILES);
  state.ancestors = [...new Set([...state.ancestors, ...from])].slice(-MOST_ANCESTORS);
  if (spec) state.spec ??= { ref: spec, at: 0 };
}

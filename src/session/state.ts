import * as z from 'zod/mini';
import { Tool } from './events.ts';
import {
  FailedRun,
  type ItemKind,
  Message,
  maybeText,
  Note,
  ProcessId,
  Review,
  Run,
  Source,
  Task,
  Time,
} from './records.ts';

const texts = z.array(z.string());
const Said = z.object({ text: z.string(), at: Time, turn: z.number() });

const Call = z.object({ id: z.string(), tool: Tool, text: z.string(), dir: z.string(), at: Time });
export type Call = z.infer<typeof Call>;

const EditedFile = z.object({
  path: z.string(),
  at: Time,
  line: z.optional(z.number()),
  by: z.optional(z.enum(['subagent', 'shell'])),
});
export type EditedFile = z.infer<typeof EditedFile>;

/** The fold of a session's events. Every list is bounded. */
export const State = z.object({
  id: z.string(),
  source: Source,
  roots: texts,
  folder: z.string(),
  headless: z.boolean(),
  log: maybeText,
  process: z.optional(ProcessId),
  briefedFrom: maybeText,
  ancestors: texts,
  lastAt: Time,
  checkpointAt: Time,
  startedAt: Time,
  /** The time given to the latest call or edit. It always rises, though a resumed log stamps old rows alike. */
  actedAt: Time,
  ended: maybeText,
  /** How the last turn stands: `open` while the agent works, `replied` when it spoke last and may not be done. */
  turnStatus: z.enum(['open', 'replied', 'done', 'interrupt', 'error']),
  error: maybeText,
  turn: z.number(),
  savedTurn: z.optional(z.number()),
  /** Something was noted in this session, though it may be closed by now. */
  noted: z.boolean(),
  compactions: z.number(),
  window: z.optional(z.number()),
  branch: maybeText,
  head: maybeText,
  /** What each recent prompt followed in the log. Two prompts that follow the same row mean a rewind. */
  parents: texts,
  messages: z.array(Message),
  pruned: z.boolean(),
  queue: texts,
  lastReply: z.optional(Said),
  request: z.optional(Said),
  /** A summary of the work that a model wrote on request. */
  account: z.optional(Said),
  plan: z.optional(Said),
  notes: z.array(Note),
  /** Ids of closed steps, so that a summary cannot reopen them. */
  closed: texts,
  tasks: z.array(Task),
  calls: z.array(Call),
  files: z.array(EditedFile),
  /** What the sessions that this one continues had edited, oldest first. */
  earlierFiles: texts,
  failures: z.array(FailedRun),
  /** The latest checks that passed, oldest first. */
  passes: z.array(Run),
  /** The latest commands that changed something, oldest first. */
  actions: z.array(Run),
  commits: z.array(z.object({ sha: z.string(), subject: z.string(), at: Time })),
  spec: z.optional(z.object({ ref: z.string(), at: Time })),
  review: z.optional(Review),
});
export type State = z.infer<typeof State>;

export const emptyState = (id: string): State => ({
  id,
  source: 'cli',
  roots: [],
  folder: '',
  headless: false,
  ancestors: [],
  lastAt: 0,
  checkpointAt: 0,
  startedAt: 0,
  actedAt: 0,
  turnStatus: 'done',
  turn: 0,
  noted: false,
  compactions: 0,
  parents: [],
  messages: [],
  pruned: false,
  queue: [],
  notes: [],
  closed: [],
  tasks: [],
  calls: [],
  files: [],
  earlierFiles: [],
  failures: [],
  passes: [],
  actions: [],
  commits: [],
});

/** An edit, a note or three prompts. Anything less never displaces real work. */
export const isRealWork = (state: State): boolean => state.files.length > 0 || state.turn >= 3 || state.noted;

export const openTasks = (state: State): Task[] =>
  state.tasks.filter((task) => task.status === 'pending' || task.status === 'in_progress');

export const textsOf = (state: State, kind: ItemKind): string[] =>
  state.notes.filter((note) => note.kind === kind).map(({ text }) => text);

export const nextStepsOf = (state: State): string[] => [
  ...textsOf(state, 'next'),
  ...openTasks(state).map(({ text }) => text),
];

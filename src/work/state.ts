import type { Curation } from '../briefing/curator/curation.ts';
import type { Tool } from '../journal/events.ts';
import type { FailedRun, ItemKind, Message, Note, ProcessId, Review, Run, Runner, Task } from '../journal/records.ts';

interface Said {
  text: string;
  at: number;
  turn: number;
}

/** The end of a session that has gone on in another repository. The rest of its log belongs there. */
export const MOVED = 'moved';

/** The end of a session's earlier part, which it left as a piece of work of its own when it took up another. */
export const SET_ASIDE = 'set-aside';

export interface Call {
  id: string;
  tool: Tool;
  text: string;
  dir: string;
  at: number;
  by?: Runner;
  /** The host's id for it, once it runs in the background. */
  task?: string;
  hasEnded?: boolean;
}

export interface EditedFile {
  path: string;
  at: number;
  line?: number;
  by?: 'subagent' | 'shell';
  removed?: boolean;
}

export interface PullRequest {
  number: number;
  url: string;
  title?: string;
}

/** The fold of a session's events. Every list is bounded. */
export interface State {
  id: string;
  source: string;
  roots: string[];
  folder: string;
  headless: boolean;
  log?: string;
  process?: ProcessId;
  briefedFrom?: string;
  /** That work was finished when this session was told of it. */
  briefedAsFinished?: boolean;
  /** How many earlier parts it has set aside. */
  part: number;
  /** The pieces of work that it has joined. */
  works: string[];
  /** It has left a piece that it had joined. */
  hasLeft?: boolean;
  /** When it was told which work to continue. No evidence links it to other work after that. */
  askedAt?: number;
  /** It has joined only because it was on this branch. */
  linkedOn?: string;
  /** The other sessions of its piece, once their states are combined with this one. */
  ancestors: string[];
  lastAt: number;
  checkpointAt: number;
  startedAt: number;
  /** The time given to the latest call or edit. It always rises, though a resumed log stamps old rows alike. */
  actedAt: number;
  ended?: string;
  endedAt: number;
  /** How the last turn stands: `open` while the agent works, `replied` when it spoke last and may not be done. */
  turnStatus: 'open' | 'replied' | 'done' | 'interrupt' | 'error';
  error?: string;
  turn: number;
  savedTurn?: number;
  /** Something was noted in this session, though it may be closed by now. */
  noted: boolean;
  window?: number;
  branch?: string;
  /** The branch of its latest edit or commit. A session may well end on another. */
  workBranch?: string;
  /** That was after the last checkpoint, so only the log has said which branch it was. */
  isBranchUnconfirmed?: boolean;
  head?: string;
  /** What each recent prompt followed in the log. Two prompts that follow the same row mean a rewind. */
  parents: string[];
  messages: Message[];
  /** The size of `messages`, which are thinned when it grows too large. */
  dialogueSize: number;
  /** Set once they have been, with the number of the person's messages that went. */
  leftOut?: { typed: number };
  queue: string[];
  lastReply?: Said;
  request?: Said;
  /** A summary of the work that a model wrote on request. */
  account?: Said;
  plan?: Said;
  /** What the host's model called the session, and its latest recap. */
  title?: string;
  /** The first such title of the piece's other sessions, once their states are combined with this one. */
  earlierTitle?: string;
  recap?: Said;
  planning?: boolean;
  /** The last edit of this turn that failed, unless its file has been edited since. */
  failedEdit?: { path: string; output: string; at: number };
  /** Ids of the latest events from the log, by which a row that is written again is known. */
  rows: string[];
  notes: Note[];
  /** Ids of closed steps, once the facts are applied. */
  closed: string[];
  /** What summaries have called obsolete. It may be a rule that is stored outside the session. */
  lifted: { id: string; at: number }[];
  tasks: Task[];
  /** When the agent last changed them. */
  tasksAt: number;
  /** This turn's calls that have no result yet. */
  calls: Call[];
  /** The latest calls that went to the background, whose results may come turns later. */
  background: Call[];
  files: EditedFile[];
  /** What the sessions that this one continues had edited, oldest first. */
  earlierFiles: string[];
  failures: FailedRun[];
  /** When the agent stashed the changes in this turn, unless it has brought them back. */
  stashedAt?: number;
  /** The latest checks that passed, oldest first. */
  passes: Run[];
  /** The latest commands that changed something, oldest first. */
  actions: Run[];
  commits: { sha: string; subject: string; at: number; branch?: string }[];
  /** The oldest first. */
  pullRequests: PullRequest[];
  spec?: { ref: string; at: number };
  review?: Review;
  /** The machine that it came from, and the files that were uncommitted there. */
  pulled?: { machine: string; uncommitted: string[] };
  curation?: Curation;
}

export const emptyState = (id: string): State => ({
  id,
  source: 'cli',
  roots: [],
  folder: '',
  headless: false,
  ancestors: [],
  part: 0,
  works: [],
  lastAt: 0,
  checkpointAt: 0,
  startedAt: 0,
  actedAt: 0,
  endedAt: 0,
  turnStatus: 'done',
  turn: 0,
  noted: false,
  parents: [],
  messages: [],
  dialogueSize: 0,
  queue: [],
  notes: [],
  closed: [],
  lifted: [],
  tasks: [],
  tasksAt: 0,
  calls: [],
  background: [],
  rows: [],
  files: [],
  earlierFiles: [],
  failures: [],
  passes: [],
  actions: [],
  commits: [],
  pullRequests: [],
});

/** Names one part of a session as a member of a piece of work. Nearly every session has only one. */
export const memberId = ({ id, part }: Pick<State, 'id' | 'part'>): string => (part ? `${id}~${part}` : id);

export function splitMemberId(member: string): Pick<State, 'id' | 'part'> {
  const [id = '', part = 0] = member.split('~');
  return { id, part: Number(part) };
}

/** An edit, a note or three prompts. Anything less never displaces real work. */
export const isRealWork = (state: State): boolean => state.files.length > 0 || state.turn >= 3 || state.noted;

export const branchOf = ({ workBranch, branch }: Pick<State, 'workBranch' | 'branch'>): string | undefined =>
  workBranch ?? branch;

export function noteWorkBranch(state: State): void {
  state.workBranch = state.branch;
  state.isBranchUnconfirmed = true;
}

export const openTasks = (state: State): Task[] =>
  state.tasks.filter((task) => task.status === 'pending' || task.status === 'in_progress');

export const noteTexts = (state: State, kind: ItemKind): string[] =>
  state.notes.filter((note) => note.kind === kind).map(({ text }) => text);

export const listNextSteps = (state: State): string[] => [
  ...noteTexts(state, 'next'),
  ...openTasks(state).map(({ text }) => text),
];

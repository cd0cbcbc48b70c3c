import type { Decision } from '../facts/decision.ts';
import type { LearnedLine } from '../facts/learned.ts';
import type { LastingRule } from '../facts/rules.ts';
import type { Change, Tracking } from '../git/changes.ts';
import type { Commit, Stash } from '../git/git.ts';
import type { BranchStanding } from '../git/standing.ts';
import type { Host } from '../hosts/host.ts';
import type { SpecSummary } from '../specs/spec.ts';
import type { PullRequest, State } from '../work/state.ts';
import type { SessionSummary } from '../work/summary.ts';
import type { HostSummary } from './host-summary.ts';

/** The size of a text as the host's limit counts it. */
export type Measure = (text: string) => number;

/**
 * `logged` is known only from a log, which does not say how it ended. `left` has lost its terminal, and its host may
 * yet say that it ended. `unclosed` has no SessionEnd, and no process that we could look for.
 */
export type SessionStatus = 'own' | 'logged' | 'handed-off' | 'running' | 'closed' | 'left' | 'crashed' | 'unclosed';

/** What changed between a session's last checkpoint and now. */
export interface Drift {
  commits: number;
  /** The commit that it stopped at is no longer in this branch's history. */
  rewritten: boolean;
  branch?: string;
  changed: string[];
  gone: string[];
  /** The stash that holds its edits. */
  stash?: Stash;
}

export interface GitStanding {
  /** Of the current branch or the detached HEAD. A default branch has only `tracking`. */
  standing?: BranchStanding;
  tracking?: Tracking;
  /** The work that is told of is on the current branch. */
  isItsBranch?: boolean;
  /** Its branch, if that is another. */
  left?: { branch: string; standing: BranchStanding };
  fetchedAt?: number;
}

/** Files that were also changed on a default branch, or by other work. */
export interface NamedCollision {
  paths: string[];
  base?: string;
  work?: { name: string; root: string };
}

export interface GitFacts extends GitStanding {
  branch?: string;
  isDetached: boolean;
  /** A merge, rebase, cherry-pick, revert or bisect that is under way. */
  operation?: string;
  commits: Commit[];
  /** Missing when git gave no answer in time. */
  changes?: Change[];
  unmerged: { name: string; subject: string }[];
}

export interface SpecDetail extends SpecSummary {
  requirements: string[];
  decisions: string[];
  steps: string[];
  questions: string[];
}

export interface OtherWork {
  name: string;
  branch?: string;
  goal: string;
  next?: string;
  lastAt: number;
  /** Set if it lies in another work tree. */
  workTree?: string;
  standing?: BranchStanding;
  pullRequests: PullRequest[];
}

/** What another host's own memory holds about the person. `host` is its title. */
export interface HostNote {
  id: string;
  text: string;
  at: number;
  host: string;
}

/** Everything that a briefing is made from. Gathering it touches the world; rendering it does not. */
export interface BriefingInput {
  form: 'long' | 'standard' | 'short';
  /** After a compaction the host restores git's status and some messages itself. */
  afterCompaction: boolean;
  /** The summary that the reader has just been given, if we saw it. */
  summary?: HostSummary;
  now: number;
  budget: number;
  measure: Measure;
  /** The bytes that the reader is shown of a command's or a tool's output, where its host cuts sooner than most. */
  outputLimit?: number;
  /** How the reader's shell spells our command. */
  command: string;
  /** Replaces the footer, for a reader that has tools and may have no shell. */
  footer?: string;
  /** Empty when there is no session to tell of. */
  state: State;
  /** The name of the client that the session ran in, unless it was made by a command or an MCP tool. */
  hostTitle?: string;
  hostKeeps?: Host['keepsAtCompaction'];
  status?: SessionStatus;
  /** Bytes in the middle of the log that have not been read yet. */
  unread: number;
  drift?: Drift;
  /** A topic's handoff, which takes the place of a session. */
  handoff?: string;
  git?: GitFacts;
  rules: LastingRule[];
  learned: LearnedLine[];
  hostNotes: HostNote[];
  decisions: Decision[];
  activeSpec?: SpecDetail;
  specs: SpecSummary[];
  running: SessionSummary[];
  earlier: SessionSummary[];
  /** What the work that is told of is called, and what its last reply left to do. */
  name?: string;
  leftToDo?: string;
  collisions: NamedCollision[];
  /** The hashes by which the reader's session remembers those, and a merge. */
  told?: string[];
  /** The other open pieces of work that get a line, and how many more there are. */
  otherWork: OtherWork[];
  moreWork: number;
  /** Where the session worked, if that is not the reader's work tree. */
  workTree?: string;
  /** Notes files that we did not write. */
  otherNotes: string[];
}

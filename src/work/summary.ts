import * as z from 'zod/mini';
import { isOpenItem } from '../facts/notes.ts';
import type { LastCommit } from '../git/standing.ts';
import { maybeText, ProcessId, Source, Time } from '../journal/records.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { inline } from '../text/plain.ts';
import { isBare } from './answers.ts';
import { specName } from './files.ts';
import { findLeftToDo, latestRequests, sessionTitle } from './requests.ts';
import type { PullRequest, State } from './state.ts';
import { branchOf, isRealWork, listNextSteps, openTasks } from './state.ts';
import { isMidTurn } from './turns.ts';

/** A member of a piece of work, as the index has it. It holds nobody's words. */
export const Member = lazySchema(() =>
  z.object({
    id: z.string(),
    part: z.number(),
    source: Source,
    startedAt: Time,
    lastAt: Time,
    real: z.boolean(),
    headless: z.boolean(),
    root: maybeText,
    folder: z.string(),
    branch: maybeText,
    workBranch: maybeText,
    process: z.optional(ProcessId),
    ended: maybeText,
    /** The last turn was cut short by an API error, such as a usage limit. */
    stalled: z.boolean(),
    /** It rests between turns. */
    idle: z.boolean(),
    /** How many characters the person has typed, and when they last did. */
    typed: z.number(),
    typedAt: Time,
    works: z.array(z.string()),
    askedAt: z.optional(Time),
    /** The machine that it was pulled from. */
    machine: maybeText,
    /** The numbers of the pull requests that it opened. */
    pulls: z.optional(z.array(z.number())),
  }),
);
export type Member = z.infer<typeof Member>;

const isIdle = ({ turnStatus }: State): boolean => turnStatus === 'done' || turnStatus === 'replied';

export function toMember(state: State): Member {
  const { id, part, source, startedAt, lastAt, headless, folder, branch, workBranch, process, ended, works, askedAt } =
    state;
  const copied = { id, part, source, startedAt, lastAt, headless, folder, branch, workBranch, process, ended, askedAt };
  const typed = state.messages.filter(({ who, from }) => who === 'person' && !from);
  return {
    ...copied,
    typed: typed.reduce((sum, { text }) => sum + text.length, 0),
    typedAt: typed.at(-1)?.at ?? 0,
    works: [...works],
    real: isRealWork(state),
    root: state.roots[0],
    stalled: state.turnStatus === 'error',
    idle: isIdle(state),
    machine: state.pulled?.machine,
    pulls: state.pullRequests.length ? state.pullRequests.map(({ number }) => number) : undefined,
  };
}

/** Enough about a piece of work to list it and to link to it without loading its sessions. */
export interface WorkSummary {
  title: string;
  hostTitle?: string;
  /** The first request that led to an edit, for work whose opening request makes a poor name. */
  editRequest?: string;
  /** The latest first. */
  files: string[];
  spec?: string;
  steps: string[];
  /** The first of them is from a summary, which may be wrong. */
  isStepUnsure?: boolean;
  leftToDo?: string;
  latestRequest?: string;
  /** How the last reply begins, unless the turn was cut short. */
  lastWords?: string;
  pullRequests: PullRequest[];
  /** The branch that git named for its last commit. */
  commitBranch?: string;
  /** The last commit that is known of its branch, by which the branch is judged once it is deleted. */
  lastCommit?: LastCommit;
  /** A step, a blocker or a failure is open, or the last turn did not end. */
  pending: boolean;
  /** The log has a commit after the last edit. */
  committed: boolean;
  /** The time of the latest edit or saved note; 0 if there is neither. */
  changedAt: number;
}

const MOST_STEPS = 8;
const MOST_FILES = 100;

export const hasOpenItems = (state: State): boolean =>
  state.failures.length > 0 ||
  openTasks(state).length > 0 ||
  state.notes.some(isOpenItem) ||
  Boolean(state.pulled?.uncommitted.length);

function findLastCommit(state: State): LastCommit | undefined {
  const { head, checkpointAt, branch } = state;
  const made = state.commits.at(-1);
  if (head && branch === (made?.branch ?? branchOf(state)) && checkpointAt >= (made?.at ?? 0))
    return { sha: head, at: checkpointAt, isOwn: Boolean(made?.sha && head.startsWith(made.sha)) };
  return made?.sha ? { sha: made.sha, at: made.at, isOwn: true } : undefined;
}

export function summarizeWork(state: State): WorkSummary {
  const editedAt = state.files.at(-1)?.at ?? 0;
  const leftToDo = findLeftToDo(state);
  const [request] = latestRequests(state);
  const paths = [...state.earlierFiles, ...state.files.map(({ path }) => path)].reverse();
  const changes = [
    ...state.notes.filter(({ source }) => source === 'saved'),
    ...state.messages.filter(({ from, work }) => from && work?.edits),
  ];
  const hostTitle = state.earlierTitle ?? state.title;
  const editRequest = state.messages.find(({ work, text }) => work?.edits && !isBare(text))?.text;
  const reply = isMidTurn(state) ? undefined : state.lastReply?.text;
  return {
    title: inline(sessionTitle(state), 160),
    hostTitle: hostTitle && inline(hostTitle, 100),
    editRequest: editRequest && inline(editRequest.slice(0, 200), 100),
    lastWords: reply && inline(reply.slice(0, 400), 160),
    pullRequests: state.pullRequests,
    commitBranch: state.commits.at(-1)?.branch,
    lastCommit: findLastCommit(state),
    files: [...new Set(paths)].slice(0, MOST_FILES),
    spec: state.spec && specName(state.spec.ref),
    steps: listNextSteps(state)
      .slice(0, MOST_STEPS)
      .map((step) => inline(step, 200)),
    isStepUnsure: state.notes.find(({ kind }) => kind === 'next')?.source === 'summary' || undefined,
    leftToDo: leftToDo && inline(leftToDo, 300),
    latestRequest: request && inline(request.text, 200),
    pending: hasOpenItems(state) || !isIdle(state),
    committed: state.files.length > 0 && (state.commits.at(-1)?.at ?? 0) > editedAt,
    changedAt: changes.reduce((latest, { at }) => Math.max(latest, at), editedAt),
  };
}

/** What a briefing says of another session. */
export type SessionSummary = Member & Pick<WorkSummary, 'title' | 'files' | 'spec'>;

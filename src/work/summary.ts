import * as z from 'zod/mini';
import { maybeText, ProcessId, Source, Time } from '../journal/records.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { inline } from '../text/plain.ts';
import { specName } from './files.ts';
import { isOpenItem } from './notes.ts';
import { findLeftToDo, latestRequests, sessionTitle } from './requests.ts';
import { isRealWork, listNextSteps, openTasks, type State } from './state.ts';

/** Enough about a session to choose among sessions without loading them. */
export const SessionSummary = lazySchema(() =>
  z.object({
    id: z.string(),
    source: Source,
    title: z.string(),
    lastAt: Time,
    real: z.boolean(),
    headless: z.boolean(),
    folder: z.string(),
    branch: maybeText,
    process: z.optional(ProcessId),
    ended: maybeText,
    /** The last turn was cut short by an API error, such as a usage limit. */
    stalled: z.boolean(),
    files: z.array(z.string()),
    spec: maybeText,
    /** Missing from a summary that the first release wrote. */
    progress: z.optional(
      z.object({
        ancestors: z.array(z.string()),
        /** It was told to continue this work, whatever else its branch holds. */
        isApart: z.optional(z.boolean()),
        workBranch: maybeText,
        earlierFiles: z.array(z.string()),
        steps: z.array(z.string()),
        leftToDo: maybeText,
        latestRequest: maybeText,
        /** A step, a blocker or a failure is open, or the last turn did not end. */
        pending: z.boolean(),
        /** The log has a commit after the last edit. */
        committed: z.boolean(),
        /** The time of the latest edit or saved note; 0 if there is neither. */
        changedAt: Time,
        idle: z.boolean(),
      }),
    ),
  }),
);
export type SessionSummary = z.infer<typeof SessionSummary>;

const MOST_STEPS = 8;

/** A topic's handoff names its source only to keep the rest of it out, and is a piece of work of its own. */
const ancestorsInPiece = ({ ancestors }: State): string[] =>
  ancestors.slice(ancestors.findLastIndex((id) => id.startsWith('target:')) + 1);

export const hasOpenItems = (state: State): boolean =>
  state.failures.length > 0 ||
  openTasks(state).length > 0 ||
  state.notes.some(isOpenItem) ||
  Boolean(state.pulled?.uncommitted.length);

function progressOf(state: State): SessionSummary['progress'] {
  const editedAt = state.files.at(-1)?.at ?? 0;
  const idle = state.turnStatus === 'done' || state.turnStatus === 'replied';
  const leftToDo = findLeftToDo(state);
  const [request] = latestRequests(state);
  return {
    ancestors: ancestorsInPiece(state),
    isApart: state.isResumed || state.ancestors.some((id) => id.startsWith('target:')),
    workBranch: state.workBranch,
    earlierFiles: state.earlierFiles,
    steps: listNextSteps(state)
      .slice(0, MOST_STEPS)
      .map((step) => inline(step, 200)),
    leftToDo: leftToDo && inline(leftToDo, 300),
    latestRequest: request && inline(request.text, 200),
    pending: hasOpenItems(state) || !idle,
    committed: state.files.length > 0 && (state.commits.at(-1)?.at ?? 0) > editedAt,
    changedAt: Math.max(editedAt, ...state.notes.filter(({ source }) => source === 'saved').map(({ at }) => at)),
    idle,
  };
}

export const summaryBranch = ({ progress, branch }: SessionSummary): string | undefined =>
  progress?.workBranch ?? branch;

export const summarizeSession = (state: State): SessionSummary => ({
  id: state.id,
  source: state.source,
  title: inline(sessionTitle(state), 160),
  lastAt: state.lastAt,
  real: isRealWork(state),
  headless: state.headless,
  folder: state.folder,
  branch: state.branch,
  process: state.process,
  ended: state.ended,
  stalled: state.turnStatus === 'error',
  files: (state.files.length ? state.files.map(({ path }) => path) : state.earlierFiles).slice(-60).reverse(),
  spec: state.spec && specName(state.spec.ref),
  progress: progressOf(state),
});

import * as z from 'zod/mini';
import { lazySchema } from '../system/lazy-schema.ts';
import { inline } from '../text/plain.ts';
import { specName } from './files.ts';
import { maybeText, ProcessId, Source, Time } from './records.ts';
import { sessionTitle } from './requests.ts';
import { isRealWork, type State } from './state.ts';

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
  }),
);
export type SessionSummary = z.infer<typeof SessionSummary>;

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
});

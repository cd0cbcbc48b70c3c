import * as z from 'zod/mini';
import { lazySchema } from '../system/lazy-schema.ts';

/** Milliseconds since 1970; 0 where the log gave none. */
export const Time = z.number().check(z.gte(0), z.lte(8e15));
export const maybeText = z.optional(z.string());

/** An id becomes a folder's name, so it may hold nothing that leads elsewhere. */
export const SessionId = z.string().check(z.regex(/^\w[\w.-]{0,127}$/));

/** The name of a host, or `cli` or `mcp` for a session that a command or a tool began. */
export const Source = z.string();

/** `started` tells a process from a later one with the same id; `space` is where that id has meaning. */
export const ProcessId = z.object({ pid: z.number(), started: z.string(), space: z.string() });
export type ProcessId = z.infer<typeof ProcessId>;

export const Via = lazySchema(() => z.enum(['prompt', 'aside', 'rejection', 'answer']));

export const Commit = lazySchema(() => z.object({ sha: z.string(), subject: z.string() }));

/** What a turn did, besides talk. */
export const Work = lazySchema(() =>
  z.object({
    edits: z.optional(z.number()),
    commits: z.optional(z.array(Commit)),
    /** How its checks stood after its last edit. */
    checks: z.optional(z.enum(['passed', 'failed'])),
    /** It ended without a final reply. */
    cutShort: z.optional(z.boolean()),
  }),
);
export type Work = z.infer<typeof Work>;

export const Message = lazySchema(() =>
  z.object({
    who: z.enum(['person', 'agent', 'subagent']),
    via: z.optional(Via),
    at: Time,
    turn: z.number(),
    text: z.string(),
    /** A prompt has what came of it. */
    work: z.optional(Work),
    /** Whether the agent ended a turn with it. Where that is not known, a turn's last message is taken to have. */
    final: z.optional(z.boolean()),
    /** What it answered, or what a subagent was asked to do. */
    about: maybeText,
    /** Its turn is so old that the state holds only a part of what was said in it. */
    thinned: z.optional(z.boolean()),
    /** Earlier releases stored a part of the person's message here. It is joined to `text` when it is read. */
    paste: maybeText,
    /** The earlier session that it was inherited from. */
    from: maybeText,
  }),
);
export type Message = z.infer<typeof Message>;

export const ItemKind = lazySchema(() =>
  z.enum(['goal', 'rule', 'decision', 'dead-end', 'file', 'blocker', 'next', 'note', 'done']),
);
export type ItemKind = z.infer<typeof ItemKind>;

export const Item = lazySchema(() => z.object({ kind: ItemKind, text: z.string() }));
export type Item = z.infer<typeof Item>;

export const Note = lazySchema(() =>
  z.object({
    kind: ItemKind,
    text: z.string(),
    id: z.string(),
    at: Time,
    source: z.enum(['saved', 'summary', 'hand', 'task']),
    /** The key of the fact that it is. */
    key: maybeText,
    /** When a summary said that it no longer holds. Only what was saved on purpose stays after that. */
    liftedAt: z.optional(Time),
    /** The id that a summary put before it, which shows that it rewords that item. */
    echoOf: maybeText,
    /** The branch that was checked out when it was saved. */
    branch: maybeText,
    from: maybeText,
  }),
);
export type Note = z.infer<typeof Note>;

export const TaskStatus = lazySchema(() => z.enum(['pending', 'in_progress', 'completed', 'deleted']));
export const Task = lazySchema(() => z.object({ id: z.string(), text: z.string(), status: TaskStatus }));
export type Task = z.infer<typeof Task>;

/** Who ran a command, if not the agent. */
export const Runner = lazySchema(() => z.enum(['subagent', 'person', 'hook']));
export type Runner = z.infer<typeof Runner>;

const names = lazySchema(() => z.optional(z.array(z.string())));

/** What a command's output shows. Names are hashes: of the `tests` and `suites` that failed, and of all that `passed`. */
export const Evidence = lazySchema(() =>
  z.object({
    verdict: z.optional(z.enum(['passed', 'failed', 'not-run'])),
    kind: z.optional(z.enum(['test', 'build'])),
    /** It printed something, and nothing in that says how it went. */
    isUnclear: z.optional(z.boolean()),
    tests: names,
    suites: names,
    passed: names,
  }),
);
export type Evidence = z.infer<typeof Evidence>;

export const Run = lazySchema(() =>
  z.object({
    command: z.string(),
    dir: z.string(),
    at: Time,
    turn: z.number(),
    by: z.optional(Runner),
    evidence: z.optional(Evidence),
  }),
);
export type Run = z.infer<typeof Run>;

export const FailedRun = lazySchema(() =>
  z.extend(Run, {
    output: z.string(),
    from: maybeText,
    /** It was run again, and that run's result is not known. */
    rerun: z.optional(z.boolean()),
  }),
);
export type FailedRun = z.infer<typeof FailedRun>;

export const Review = lazySchema(() =>
  z.object({ status: z.enum(['passed', 'partial']), evidence: z.array(z.string()) }),
);
export type Review = z.infer<typeof Review>;

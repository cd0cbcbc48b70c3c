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

export const Message = lazySchema(() =>
  z.object({
    who: z.enum(['person', 'agent']),
    via: z.optional(Via),
    at: Time,
    turn: z.number(),
    text: z.string(),
    /** What it answered. */
    about: maybeText,
    /** Text that came with the message but is not the person's voice. */
    paste: maybeText,
    /** The earlier session that it was inherited from. */
    from: maybeText,
  }),
);
export type Message = z.infer<typeof Message>;

export const ItemKind = lazySchema(() =>
  z.enum(['goal', 'rule', 'decision', 'dead-end', 'file', 'blocker', 'next', 'note']),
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
    from: maybeText,
  }),
);
export type Note = z.infer<typeof Note>;

export const TaskStatus = lazySchema(() => z.enum(['pending', 'in_progress', 'completed', 'deleted']));
export const Task = lazySchema(() => z.object({ id: z.string(), text: z.string(), status: TaskStatus }));
export type Task = z.infer<typeof Task>;

export const Run = lazySchema(() => z.object({ command: z.string(), dir: z.string(), at: Time, turn: z.number() }));
export type Run = z.infer<typeof Run>;

export const FailedRun = lazySchema(() => z.extend(Run, { output: z.string(), from: maybeText }));
export type FailedRun = z.infer<typeof FailedRun>;

export const Review = lazySchema(() =>
  z.object({ status: z.enum(['passed', 'partial']), evidence: z.array(z.string()) }),
);
export type Review = z.infer<typeof Review>;

import * as z from 'zod/mini';
import { later } from '../text/later.ts';

/** Milliseconds since 1970; 0 where the log gave none. */
export const Time = z.number().check(z.gte(0), z.lte(8e15));
export const maybeText = z.optional(z.string());

/** An id becomes a folder's name, so it may hold nothing that leads elsewhere. */
export const SessionId = z.string().check(z.regex(/^\w[\w.-]{0,127}$/));

export const Source = later(() => z.enum(['claude', 'codex', 'cli', 'mcp']));
export type Source = z.infer<typeof Source>;

/** `started` tells a process from a later one with the same id; `space` is where that id has meaning. */
export const ProcessId = z.object({ pid: z.number(), started: z.string(), space: z.string() });
export type ProcessId = z.infer<typeof ProcessId>;

export const Via = later(() => z.enum(['prompt', 'aside', 'rejection', 'answer']));

export const Message = later(() =>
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

export const ItemKind = later(() =>
  z.enum(['goal', 'rule', 'decision', 'dead-end', 'file', 'blocker', 'next', 'note']),
);
export type ItemKind = z.infer<typeof ItemKind>;

export const Item = later(() => z.object({ kind: ItemKind, text: z.string() }));
export type Item = z.infer<typeof Item>;

export const Note = later(() =>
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

export const TaskStatus = later(() => z.enum(['pending', 'in_progress', 'completed', 'deleted']));
export const Task = later(() => z.object({ id: z.string(), text: z.string(), status: TaskStatus }));
export type Task = z.infer<typeof Task>;

export const Run = later(() => z.object({ command: z.string(), dir: z.string(), at: Time, turn: z.number() }));
export type Run = z.infer<typeof Run>;

export const FailedRun = later(() => z.extend(Run, { output: z.string(), from: maybeText }));
export type FailedRun = z.infer<typeof FailedRun>;

export const Review = later(() => z.object({ status: z.enum(['passed', 'partial']), evidence: z.array(z.string()) }));
export type Review = z.infer<typeof Review>;

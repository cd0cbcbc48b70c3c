import * as z from 'zod/mini';
import { Curation } from '../briefing/curator/curation.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import {
  Evidence,
  FailedRun,
  Item,
  Message,
  maybeText,
  Note,
  ProcessId,
  Review,
  Runner,
  Source,
  Task,
  TaskStatus,
  Time,
  Via,
} from './records.ts';

const event = <T extends string, S extends z.core.$ZodLooseShape>(type: T, shape: S) =>
  z.object({ type: z.literal(type), at: Time, row: maybeText, ...shape });

const text = lazySchema(() => z.string());
const maybeNumber = lazySchema(() => z.optional(z.number()));
const position = { branch: maybeText, head: maybeText };

const TOOLS = ['command', 'edit', 'task', 'other'] as const;
export type Tool = (typeof TOOLS)[number];

/** Everything that can happen in a session, in no host's terms. docs/formats.md describes each. */
export const SessionEvent = lazySchema(() =>
  z.discriminatedUnion('type', [
    event('open', {
      source: Source,
      roots: z.array(text),
      folder: text,
      headless: z.boolean(),
      log: maybeText,
      process: z.optional(ProcessId),
      briefedFrom: maybeText,
      briefedAsFinished: z.optional(z.boolean()),
      branch: maybeText,
    }),
    event('person', {
      text,
      via: Via,
      about: maybeText,
      parent: maybeText,
      call: maybeText,
      goal: z.optional(z.boolean()),
    }),
    event('achieved', { since: Time }),
    event('rewind', { turns: z.number() }),
    event('queue', { op: z.enum(['add', 'deliver', 'shift', 'withdraw']), text: maybeText }),
    event('reply', { text }),
    event('call', { id: text, tool: z.enum(TOOLS), text, cwd: maybeText, by: z.optional(Runner) }),
    event('result', {
      id: text,
      outcome: z.enum(['ok', 'failed', 'unknown']),
      output: maybeText,
      line: maybeNumber,
      task: maybeText,
      evidence: z.optional(Evidence),
    }),
    event('report', { id: text, text }),
    event('title', { text }),
    event('recap', { text }),
    event('mode', { planning: z.boolean() }),
    event('edit', { path: text, line: maybeNumber, subagent: z.optional(z.boolean()) }),
    event('tasks', { items: z.array(Task) }),
    event('task', { id: text, status: z.optional(TaskStatus), text: maybeText }),
    event('plan', { text }),
    event('summary', { text }),
    event('halt', { reason: z.enum(['interrupt', 'error', 'done']), text: maybeText }),
    event('spec', { ref: text }),
    event('branch', { name: text }),
    event('pull-request', { url: text }),
    event('stop', { ...position, reply: maybeText, window: maybeNumber }),
    event('checkpoint', position),
    event('save', {
      ...position,
      items: z.array(Item),
      done: z.optional(z.array(text)),
      noted: z.optional(z.boolean()),
      request: maybeText,
      account: maybeText,
      review: z.optional(Review),
      byModel: z.optional(z.boolean()),
    }),
    event('join', {
      work: maybeText,
      why: z.optional(z.enum(['asked', 'branch', 'evidence', 'target'])),
      leaves: z.optional(z.enum(['link', 'earlier turns'])),
    }),
    event('copy', { messages: z.array(Message), notes: z.array(Note), failures: z.array(FailedRun) }),
    event('curation', { curation: Curation }),
    event('pulled', { machine: text, uncommitted: z.array(text) }),

    event('end', { reason: text }),
    event('reopen', {}),
  ]),
);
export type SessionEvent = z.infer<typeof SessionEvent>;
export type EventOf<T extends SessionEvent['type']> = Extract<SessionEvent, { type: T }>;

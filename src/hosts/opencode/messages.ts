// OpenCode's messages and their parts, as far as we read them.

import * as z from 'zod/mini';
import { flag, lenient, someText } from '../content.ts';

const maybeNumber = lenient(z.number());
const Times = lenient(z.object({ start: maybeNumber, end: maybeNumber }));

export const Message = z.object({
  id: z.string(),
  sessionID: z.string(),
  role: z.string(),
  parentID: someText,
  summary: flag,
  finish: someText,
  time: z.object({ created: z.number(), completed: maybeNumber }),
  tokens: lenient(z.object({ total: z.number() })),
  error: lenient(z.object({ name: z.string(), data: lenient(z.object({ message: someText })) })),
});
export type Message = z.infer<typeof Message>;

export const Part = z.object({
  id: z.string(),
  sessionID: z.string(),
  messageID: z.string(),
  type: z.string(),
  text: someText,
  synthetic: flag,
  /** A plugin's notice to the person, which no model sees. */
  ignored: flag,
  time: Times,
  tool: someText,
  state: lenient(
    z.object({
      status: z.string(),
      input: z.record(z.string(), z.unknown()),
      output: someText,
      error: someText,
      metadata: lenient(
        z.object({ exit: maybeNumber, answers: lenient(z.array(z.array(z.string()))), background: flag }),
      ),
      time: Times,
    }),
  ),
});
export type Part = z.infer<typeof Part>;

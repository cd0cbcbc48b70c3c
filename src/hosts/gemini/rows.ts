import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { shortHash } from '../../text/words.ts';
import { Content, lenient, someText } from '../content.ts';

export const Call = lazySchema(() =>
  z.object({
    id: z.string(),
    name: z.string(),
    args: z.unknown(),
    status: someText,
    result: lenient(
      z.array(
        z.object({
          functionResponse: lenient(z.object({ response: z.object({ output: someText, error: someText }) })),
        }),
      ),
    ),
    resultDisplay: lenient(z.object({ filePath: z.string(), newContent: someText })),
  }),
);
export type Call = z.infer<typeof Call>;

const Parts = lazySchema(() => z.array(z.object({ text: someText, functionResponse: z.optional(z.unknown()) })));

export const Message = lazySchema(() =>
  z.object({
    id: z.string(),
    type: z.string(),
    timestamp: someText,
    content: lenient(z.union([z.string(), Parts])),
    displayContent: lenient(Content),
    toolCalls: lenient(z.array(Call)),
    tokens: lenient(z.object({ input: z.number() })),
  }),
);
export type Message = z.infer<typeof Message>;

/** A message is written again whenever it changes. With these ids, each of its events counts once. */
export const once = (key: string, events: SessionEvent[]): SessionEvent[] =>
  events.map((event, i) => ({ ...event, row: shortHash(`${i} ${key}`, 6) + key.slice(-5) }));

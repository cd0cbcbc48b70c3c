import * as z from 'zod/mini';
import { lazySchema } from '../../system/lazy-schema.ts';
import { flag, lenient, someText } from '../content.ts';

const Message = lazySchema(() =>
  z.object({
    parts: z.array(
      z.object({
        text: someText,
        thought: flag,
        functionCall: lenient(z.object({ id: z.string(), name: z.string(), args: z.unknown() })),
        functionResponse: lenient(z.object({ response: z.object({ output: someText, error: someText }) })),
      }),
    ),
  }),
);
export const Row = lazySchema(() =>
  z.object({
    type: z.enum(['user', 'assistant', 'tool_result', 'system']),
    subtype: someText,
    provenance: someText,
    timestamp: someText,
    parentUuid: someText,
    cwd: someText,
    message: lenient(Message),
    usageMetadata: lenient(z.object({ totalTokenCount: z.number() })),
    contextWindowSize: lenient(z.number()),
    toolCallResult: lenient(
      z.object({
        callId: z.string(),
        status: someText,
        resultDisplay: lenient(z.object({ exitCode: lenient(z.number()), output: someText })),
      }),
    ),
    systemPayload: lenient(
      z.object({
        compressedHistory: lenient(z.array(Message)),
        displayText: someText,
        rawCommand: someText,
        sentToModel: flag,
      }),
    ),
  }),
);
export type Row = z.infer<typeof Row>;

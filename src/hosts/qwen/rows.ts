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
        resultDisplay: lenient(
          z.object({
            type: someText,
            exitCode: lenient(z.number()),
            output: someText,
            result: someText,
            status: someText,
            plan: someText,
            rejected: flag,
            answers: lenient(z.array(z.object({ question: z.string(), answer: z.string() }))),
          }),
        ),
      }),
    ),
    systemPayload: lenient(
      z.object({
        compressedHistory: lenient(z.array(Message)),
        displayText: someText,
        rawCommand: someText,
        sentToModel: flag,
        uiEvent: lenient(z.object({ 'event.name': z.string(), prompt_id: someText, error_message: someText })),
      }),
    ),
  }),
);
export type Row = z.infer<typeof Row>;

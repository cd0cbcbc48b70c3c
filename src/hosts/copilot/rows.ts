import * as z from 'zod/mini';
import { lazySchema } from '../../system/lazy-schema.ts';
import { flag, lenient, someText } from '../content.ts';

const Response = lazySchema(() =>
  z.object({
    responseKind: z.string(),
    message: someText,
    content: lenient(z.record(z.string(), z.unknown())),
    approved: flag,
    planContent: someText,
    summary: someText,
    feedback: someText,
  }),
);
export type Response = z.infer<typeof Response>;

export const Row = lazySchema(() =>
  z.object({
    type: z.string(),
    timestamp: someText,
    agentId: someText,
    data: z.object({
      content: someText,
      source: someText,
      delivery: someText,
      isAutopilotContinuation: flag,
      message: someText,
      summary: someText,
      infoType: someText,
      context: lenient(z.object({ cwd: z.string(), branch: someText })),
      toolRequests: lenient(z.array(z.unknown())),
      toolCallId: someText,
      /** All that marks a subagent's row in older versions. */
      parentToolCallId: someText,
      toolName: someText,
      arguments: z.optional(z.unknown()),
      success: flag,
      result: lenient(z.object({ content: someText, kind: someText, feedback: someText })),
      error: lenient(z.object({ message: someText })),
      shellExecution: lenient(z.object({ exitCode: z.number() })),
      kind: lenient(z.object({ shellId: z.string(), exitCode: z.number() })),
      actor: someText,
      response: lenient(Response),
      summaryContent: someText,
      usage: lenient(z.object({ inputTokens: z.number(), maxPromptTokens: lenient(z.number()) })),
    }),
  }),
);
export type Data = z.infer<typeof Row>['data'];

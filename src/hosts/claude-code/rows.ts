import * as z from 'zod/mini';
import { later } from '../../text/later.ts';
import { Content, flag, lenient, someText } from '../content.ts';

// Only the fields that we use. The format is private, so nearly all are optional.
export const Block = z.object({
  type: z.string(),
  text: someText,
  id: someText,
  name: someText,
  input: z.optional(z.unknown()),
  tool_use_id: someText,
  content: lenient(Content),
  is_error: flag,
});
export type Block = z.infer<typeof Block>;

export const MessageRow = z.object({
  type: z.enum(['user', 'assistant']),
  message: z.object({ content: z.union([z.array(Block), z.string()]), model: someText, stop_reason: someText }),
  timestamp: someText,
  parentUuid: someText,
  cwd: someText,
  gitBranch: someText,
  version: someText,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  promptSource: someText,
  origin: lenient(z.object({ kind: someText })),
  toolUseResult: z.optional(z.unknown()),
});
export type MessageRow = z.infer<typeof MessageRow>;

export const OtherRow = later(() =>
  z.object({
    type: z.string(),
    subtype: someText,
    timestamp: someText,
    operation: someText,
    content: lenient(Content),
    isSidechain: flag,
    attachment: lenient(
      z.object({
        type: z.string(),
        prompt: lenient(Content),
        commandMode: someText,
        origin: lenient(z.object({ kind: someText })),
      }),
    ),
  }),
);

export const blocksOf = ({ message: { content } }: MessageRow): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

import * as z from 'zod/mini';
import { lazySchema } from '../../system/lazy-schema.ts';
import { Content, flag, lenient, someText } from '../content.ts';

const anything = z.optional(z.unknown());

// Only the fields that we use. The format is private, so nearly all are optional. A field costs as much when it is
// absent, so each kind of row has its own.
const AgentBlock = z.object({ type: z.string(), text: someText, id: someText, name: someText, input: anything });
export type AgentBlock = z.infer<typeof AgentBlock>;

const UserBlock = z.object({
  type: z.string(),
  text: someText,
  tool_use_id: someText,
  content: lenient(Content),
  is_error: flag,
});
export type UserBlock = z.infer<typeof UserBlock>;

export const Typed = z.object({ type: z.string() });

const common = { uuid: someText, timestamp: someText, gitBranch: someText, isSidechain: flag };

export const AgentRow = z.object({
  ...common,
  message: z.object({ content: z.union([z.array(AgentBlock), z.string()]), model: someText, stop_reason: someText }),
  cwd: someText,
  isApiErrorMessage: flag,
});
export type AgentRow = z.infer<typeof AgentRow>;

export const UserRow = z.object({
  ...common,
  message: z.object({ content: z.union([z.array(UserBlock), z.string()]) }),
  permissionDecision: anything,
  toolUseResult: anything,
});
export type UserRow = z.infer<typeof UserRow>;

const Origin = lenient(z.object({ kind: someText }));

/** What a user row with text says about who wrote it. */
export const Authorship = z.object({
  parentUuid: someText,
  isMeta: flag,
  isCompactSummary: flag,
  promptSource: someText,
  origin: Origin,
  permissionMode: someText,
  cwd: someText,
});

export const SystemRow = z.object({
  ...common,
  subtype: someText,
  content: someText,
  hookErrors: lenient(z.array(z.string())),
});

export const TitleRow = lazySchema(() => z.object({ aiTitle: someText, customTitle: someText }));
export const PullRequestRow = lazySchema(() => z.object({ prUrl: someText, timestamp: someText }));
export const ModeRow = lazySchema(() => z.object({ permissionMode: someText }));

export const QueueRow = lazySchema(() => z.object({ ...common, operation: someText, content: lenient(Content) }));

export const AttachmentRow = lazySchema(() =>
  z.object({
    ...common,
    attachment: lenient(
      z.object({ type: z.string(), prompt: lenient(Content), commandMode: someText, origin: Origin }),
    ),
  }),
);

import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { ModelRequest, Reply, ScriptedModel } from './model.ts';
import type { Answer, Call } from './server.ts';

const asBlocks = (content: unknown): unknown =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;
const Texts = z.preprocess(asBlocks, z.array(z.object({ text: z.string().default('') })));
const Blocks = z.preprocess(
  asBlocks,
  z.array(z.object({ type: z.string(), text: z.string().default(''), content: Texts.default([]) })),
);
const Body = z.object({
  model: z.string(),
  stream: z.boolean().optional(),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(z.object({ role: z.string(), content: Blocks })),
});
type Body = z.infer<typeof Body>;

// The client joins a hook's text with notices of its own, and marks only where it starts.
const HOOK_TEXT =
  /(?<=SessionStart hook additional context: ).*?(?=SessionStart hook|\n\n(?:# Environment|The following |Today's date)|$)/gs;

function requestOf({ messages, tools, model }: Body, isSubagent: boolean): ModelRequest {
  const blocks = messages
    .flatMap(({ content }) => content)
    .map(({ type, text, content }) => ({ type, text: text + content.map((part) => part.text).join('\n') }));
  const text = blocks.map((block) => block.text).join('\n');
  // A compaction has no mark but its prompt.
  const isCompaction = /create a detailed summary of/i.test(text);
  return {
    kind: isCompaction ? 'compaction' : !tools.length ? 'side' : isSubagent ? 'subagent' : 'turn',
    model,
    text,
    injected: blocks.flatMap((block) => block.text.match(HOOK_TEXT) ?? []),
    results: blocks.filter(({ type }) => type === 'tool_result').map((block) => block.text),
  };
}

function answerWith(reply: Reply, { model, stream }: Body): Answer {
  const isCall = 'tool' in reply;
  const block = isCall
    ? { type: 'tool_use', id: `toolu_${randomUUID()}`, name: reply.tool, input: reply.input }
    : { type: 'text', text: reply.text };
  const usage = { input_tokens: 10, cache_read_input_tokens: (reply.tokens ?? 20_000) - 60, output_tokens: 50 };
  const stop = { stop_reason: isCall ? 'tool_use' : 'end_turn', stop_sequence: null };
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, usage };
  if (!stream) return { json: { ...message, ...stop, content: [block] } };
  const [empty, delta] = isCall
    ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) }]
    : [{ text: '' }, { type: 'text_delta', text: reply.text }];
  return {
    events: [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: stop, usage },
      { type: 'message_stop' },
    ],
  };
}

/** Anthropic's Messages API, as far as Claude Code uses it. */
export function answerClaude(model: ScriptedModel, { path, headers, body: raw }: Call): Answer {
  if (path === '/v1/messages/count_tokens') return { json: { input_tokens: 100 } };
  if (path !== '/v1/messages') return undefined;
  const body = Body.parse(raw);
  const request = requestOf(body, 'x-claude-code-agent-id' in headers);
  const reply = model.answer(request);
  const isSummary = request.kind === 'compaction' && 'text' in reply;
  return answerWith(isSummary ? { text: `<summary>${reply.text}</summary>` } : reply, body);
}

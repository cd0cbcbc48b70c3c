import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { ModelRequest, Reply, ScriptedModel } from './model.ts';
import type { Answer, Call } from './server.ts';

const METADATA = 'x-codex-turn-metadata';
const Text = z.union([
  z.string(),
  z.array(z.object({ text: z.string().default('') })).transform((parts) => parts.map(({ text }) => text).join('\n')),
]);
const Body = z.object({
  model: z.string(),
  input: z.array(z.object({ role: z.string().optional(), content: Text.optional(), output: Text.optional() })),
  client_metadata: z.object({ [METADATA]: z.string().optional() }).optional(),
});
const Metadata = z.object({ request_kind: z.string().default('turn'), thread_source: z.string().optional() });

function requestOf({ body, headers }: Call): ModelRequest {
  const { model, input, client_metadata: sent } = Body.parse(body);
  const { request_kind: kind, thread_source: source } = Metadata.parse(
    JSON.parse(sent?.[METADATA] ?? String(headers[METADATA] ?? '{}')),
  );
  return {
    kind: source !== 'thread_title' && (kind === 'turn' || kind === 'compaction') ? kind : 'side',
    model,
    text: input.map(({ content, output }) => content ?? output).join('\n'),
    // A hook's text is a developer message like Codex's own, which open with a tag.
    injected: input.flatMap(({ role, content }) => (role === 'developer' && content?.startsWith('#') ? [content] : [])),
    results: input.flatMap(({ output }) => output ?? []),
  };
}

function itemOf(reply: Reply): object {
  const id = randomUUID();
  if ('text' in reply)
    return {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text: reply.text }],
    };
  // Some tools cannot be called from a script. A step names those with their namespace.
  const [namespace, name] = reply.tool.split('.');
  if (name)
    return { call_id: `call_${id}`, type: 'function_call', namespace, name, arguments: JSON.stringify(reply.input) };
  // Codex's models call other tools by sending JavaScript.
  const input = `text(await tools.${reply.tool}(${JSON.stringify(reply.input)}));`;
  return { call_id: `call_${id}`, type: 'custom_tool_call', name: 'exec', input };
}

/** OpenAI's Responses API, as far as Codex uses it. */
export function answerCodex(model: ScriptedModel, call: Call): Answer {
  if (call.path !== '/v1/responses') return undefined;
  const reply = model.answer(requestOf(call));
  const { tokens = 1000 } = reply;
  const id = `resp_${randomUUID()}`;
  const usage = { input_tokens: tokens - 20, output_tokens: 20, total_tokens: tokens };
  return {
    events: [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: itemOf(reply) },
      { type: 'response.completed', response: { id, usage } },
    ],
  };
}

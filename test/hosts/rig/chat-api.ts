import * as z from 'zod';
import type { ModelRequest, ScriptedModel } from './model.ts';
import type { Answer, Call } from './server.ts';

const Content = z.union([z.string(), z.array(z.object({ text: z.string().default('') }))]).nullish();
const Body = z.object({
  model: z.string(),
  stream: z.boolean().optional(),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(z.object({ role: z.string(), content: Content })),
});

const textOf = (content: z.infer<typeof Content>): string =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text).join('\n');

/** OpenAI's Chat Completions API. `summariser` matches the last message of a request for a summary. */
export function chatApi(model: ScriptedModel, summariser: RegExp): (call: Call) => Answer {
  let lastTokens = 0;
  return ({ path, body }) => {
    if (!path.endsWith('/chat/completions')) return undefined;
    const { model: name, stream, tools, messages } = Body.parse(body);
    const texts = messages.map(({ content }) => textOf(content));
    const isSummary = summariser.test(texts.at(-1) ?? '');
    const kind: ModelRequest['kind'] = isSummary ? 'compaction' : tools.length ? 'turn' : 'side';
    const results = texts.filter((_, i) => messages[i]?.role === 'tool');
    const reply = model.answer({ kind, model: name, text: texts.join('\n'), injected: [], results });
    const id = `call_${model.requests.length}`;
    const call = 'tool' in reply && { name: reply.tool, arguments: JSON.stringify(reply.input) };
    const message = {
      role: 'assistant',
      content: 'text' in reply ? reply.text : null,
      tool_calls: call ? [{ index: 0, id, type: 'function', function: call }] : undefined,
    };
    // Qwen Code works out the room that a compaction freed from the size of the summariser's prompt.
    const tokens = isSummary ? lastTokens : (reply.tokens ?? 1000);
    if (kind === 'turn') lastTokens = tokens;
    const usage = { prompt_tokens: tokens, completion_tokens: 20, total_tokens: tokens + 20 };
    const head = { id: `chat-${id}`, created: 1, model: name };
    const end = { index: 0, finish_reason: call ? 'tool_calls' : 'stop' };
    if (!stream) return { json: { ...head, object: 'chat.completion', choices: [{ ...end, message }], usage } };
    const chunks = [
      { choices: [{ index: 0, delta: message, finish_reason: null }] },
      { choices: [{ ...end, delta: {} }], usage },
    ];
    return { events: chunks.map((chunk) => ({ ...head, object: 'chat.completion.chunk', ...chunk })) };
  };
}

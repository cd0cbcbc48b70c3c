import * as z from 'zod/mini';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { parseTime } from '../../text/time.ts';
import { flag, lenient, someText } from '../content.ts';
import type { Usage } from '../jsonl.ts';
import type { Carry, RowResult } from '../rows.ts';
import { remember } from '../rows.ts';
import { personEvents, replyEvents } from '../speech.ts';
import { callEvents, resultEvents } from '../tool-calls.ts';
import { todoEvents } from './todos.ts';

const IGNORED_HEAD = /^\{"type":"(?:hook\.|system\.|assistant\.turn_|session\.usage_record)/;
/** The end of a command's output. What a hook adds to the result follows it. */
const SHELL_TRAILER = /<(?:shellId: \S+ completed|exited) with exit code -?\d+>[\s\S]*$/;

const Query = lazySchema(() => z.object({ query: z.string() }));
const Row = lazySchema(() =>
  z.object({
    type: z.string(),
    timestamp: someText,
    agentId: someText,
    data: z.object({
      content: someText,
      source: someText,
      isAutopilotContinuation: flag,
      message: someText,
      context: lenient(z.object({ cwd: z.string(), branch: someText })),
      toolRequests: lenient(z.array(z.unknown())),
      toolCallId: someText,
      toolName: someText,
      arguments: z.optional(z.unknown()),
      success: flag,
      result: lenient(z.object({ content: someText })),
      error: lenient(z.object({ message: someText })),
      shellExecution: lenient(z.object({ exitCode: z.number() })),
      summaryContent: someText,
      usage: lenient(z.object({ inputTokens: z.number(), maxPromptTokens: lenient(z.number()) })),
    }),
  }),
);

export function readRow(line: Buffer, carry: Carry): RowResult {
  if (IGNORED_HEAD.test(line.toString('latin1', 0, 40))) return 'ignored';
  const row = tryParse(Row, parseJson(line));
  if (!row) return 'unknown';
  const { type, data } = row;
  const at = parseTime(row.timestamp);
  const subagent = row.agentId !== undefined;
  const { toolCallId: id = '', toolName: name = '' } = data;
  if (type === 'tool.execution_start') {
    if (name === 'sql' && !subagent) return todoEvents(tryParse(Query, data.arguments)?.query ?? '', at);
    return callEvents({ id, name, input: data.arguments, cwd: carry.get('cwd'), subagent }, at, carry);
  }
  if (type === 'tool.execution_complete') {
    const output = data.error?.message ?? data.result?.content?.replace(SHELL_TRAILER, '');
    const exitCode = data.shellExecution?.exitCode;
    return resultEvents({ id, isDone: data.success === true, exitCode, output }, at, carry);
  }
  if (subagent) return 'ignored';
  switch (type) {
    case 'session.start':
    case 'session.resume':
      if (data.context) remember(carry, 'cwd', data.context.cwd);
      return data.context?.branch ? [{ type: 'branch', at, name: data.context.branch }] : [];
    case 'user.message':
      return (data.source ?? 'user') === 'user' && !data.isAutopilotContinuation
        ? personEvents(data.content ?? '', at)
        : [];
    case 'assistant.message':
      return replyEvents(data.content ?? '', at, !data.toolRequests?.length);
    case 'session.compaction_complete':
      return data.success ? [{ type: 'summary', at, text: data.summaryContent ?? '' }] : [];
    case 'session.error':
      return [{ type: 'halt', at, reason: 'error', text: data.message }];
    case 'abort':
      return [{ type: 'halt', at, reason: 'interrupt' }];
    default:
      return 'ignored';
  }
}

export function readUsage(value: unknown): Usage | undefined {
  const row = tryParse(Row, value);
  if (!row || row.agentId) return undefined;
  const { usage, result, success } = row.data;
  if (row.type === 'session.compaction_complete') return { compacted: success };
  return usage ? { tokens: usage.inputTokens, window: usage.maxPromptTokens } : { outputSize: result?.content?.length };
}

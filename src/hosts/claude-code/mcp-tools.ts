// Tools of MCP servers whose results say what the person chose, or where the work went.

import * as z from 'zod/mini';
import type { SessionEvent } from '../../journal/events.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { someText } from '../content.ts';
import type { LookBack } from '../look-back.ts';
import { AgentRow } from './rows.ts';

/** The Conductor app's own dialog. The name is exact, so that no other server's output passes for the person's words. */
export const CONDUCTOR_DIALOG = 'mcp__conductor__AskUserQuestion';
/** GitHub's server has whatever name it was registered under. */
export const OPENS_PULL_REQUEST = /^mcp__.+__create_pull_request$/;

const Questions = lazySchema(() => z.object({ questions: z.array(z.object({ question: z.string() })) }));
const Opened = lazySchema(() => z.object({ html_url: someText, url: someText }));

/** The result numbers its answers, and only the call has their questions. */
function answerEvents(id: string, text: string, at: number, lookBack: LookBack): SessionEvent[] {
  const questions = lookBack(id, (row) => {
    const content = tryParse(AgentRow, row)?.message.content;
    const call = Array.isArray(content) ? content.find((block) => block.id === id) : undefined;
    return tryParse(Questions, call?.input)?.questions;
  });
  const events: SessionEvent[] = [];
  let rest = text;
  // From the last, since an answer may have a numbered list of its own.
  for (const [i, { question }] of [...(questions ?? []).entries()].reverse()) {
    const label = `\n${i + 1}. `;
    const start = i ? rest.lastIndexOf(label) : rest.indexOf(label);
    if (start < 0) continue;
    events.unshift({ type: 'person', at, via: 'answer', about: question, text: rest.slice(start + label.length) });
    rest = rest.slice(0, start);
  }
  return events;
}

export function mcpResultEvents(
  tool: string,
  id: string,
  text: string,
  at: number,
  lookBack: LookBack,
): SessionEvent[] {
  if (tool === CONDUCTOR_DIALOG)
    return [{ type: 'result', at, id, outcome: 'ok' }, ...answerEvents(id, text, at, lookBack)];
  const opened = tryParse(Opened, parseJson(text));
  const url = opened?.html_url ?? opened?.url;
  return url ? [{ type: 'pull-request', at, url }] : [];
}

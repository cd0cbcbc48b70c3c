// The smallest rows of each host's log.

import { randomUUID } from 'node:crypto';

const parts = (texts) => texts.map((text) => ({ text }));

export const claude = {
  user: (content) => ({ type: 'user', message: { role: 'user', content } }),
  failed: (name, error, more = {}) => [
    { type: 'assistant', message: { content: [{ type: 'tool_use', id: 't', name, input: { command: 'git push' } }] } },
    { ...claude.user([{ type: 'tool_result', tool_use_id: 't', is_error: true, content: error }]), ...more },
  ],
};

export const codex = { user: (message) => ({ type: 'event_msg', payload: { type: 'user_message', message } }) };

export const copilot = {
  row: (type, data) => ({ type, data }),
  user: (content, more = {}) => copilot.row('user.message', { content, ...more }),
  tool: (toolName, input, completion, toolCallId = randomUUID()) => [
    copilot.row('tool.execution_start', { toolCallId, toolName, arguments: input }),
    copilot.row('tool.execution_complete', { toolCallId, success: true, ...completion }),
  ],
};

export const gemini = {
  row: (type, content, more = {}) => ({ id: randomUUID(), type, content, ...more }),
  user: (text, shown?) => gemini.row('user', parts([text].flat()), { displayContent: shown && parts([shown]) }),
};

export const opencode = { user: (text) => ({ kind: 'prompt', text }) };

export const pi = {
  row: (message) => ({ type: 'message', message }),
  user: (text) => pi.row({ role: 'user', content: [{ type: 'text', text }] }),
};

export const qwen = {
  user: (text, more = {}) => ({ type: 'user', message: { parts: parts([text].flat()) }, ...more }),
};

export const ROWS = { claude, codex, copilot, gemini, opencode, pi, qwen };

import * as z from 'zod/mini';
import { someText } from '../content.ts';
import { parseHookJson } from '../hook-json.ts';
import type { HookInput } from '../host.ts';

const Signs = z.object({
  session_id: someText,
  transcript_path: someText,
  source: someText,
  cursor_version: someText,
  hookEventName: someText,
});
const OTHERS_VARIABLES = [
  'CURSOR_VERSION',
  'COPILOT_CLI',
  'GEMINI_SESSION_ID',
  'QWEN_CODE_SESSION_ID',
  'DROID_PROJECT_DIR',
  'DEVIN_PROJECT_DIR',
];
const OTHERS_LOGS =
  /[\\/](?:chats|chatSessions|GitHub\.copilot-chat[\\/]transcripts|session-state[\\/][\w-]+)[\\/][^\\/]+$/i;

/** Other clients run Claude Code's hooks too. Each is known by a sign of its own, never by a field that is merely new. */
function isFromOtherClient(payload: object): boolean {
  const { session_id: id, transcript_path: log = '', source, cursor_version, hookEventName } = Signs.parse(payload);
  if (id && id === process.env.CLAUDE_CODE_SESSION_ID) return false;
  const isVsCode = source === 'new' || (hookEventName !== undefined && id === undefined);
  return (
    isVsCode || Boolean(cursor_version) || OTHERS_LOGS.test(log) || OTHERS_VARIABLES.some((name) => process.env[name])
  );
}

function isHeadless(): boolean | undefined {
  const { CLAUDE_CODE_ENTRYPOINT: entrypoint, CLAUDE_CODE_SESSION_ATTENDED: attended } = process.env;
  if (attended) return attended === '0';
  return entrypoint ? entrypoint === 'sdk-cli' : undefined;
}

export function parseClaudeHook(payload: object): HookInput | undefined {
  const input = isFromOtherClient(payload) ? undefined : parseHookJson(payload);
  return input && { ...input, headless: isHeadless(), startFolder: process.env.CLAUDE_PROJECT_DIR || undefined };
}

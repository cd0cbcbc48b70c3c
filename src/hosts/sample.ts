import type { HostName } from './host.ts';

/** The smallest log of real work in a host's format: one request and one edit. `doctor` feeds it to the hooks. */
export function sampleLog(host: HostName, cwd: string, request: string): string {
  const path = `${cwd}/ledger.js`;
  const message = (type: string, content: unknown): object => ({ type, cwd, message: { role: type, content } });
  const rows = {
    claude: [
      message('user', request),
      message('assistant', [{ type: 'tool_use', id: 'edit', name: 'Write', input: { file_path: path } }]),
      message('user', [{ type: 'tool_result', tool_use_id: 'edit', content: 'Done' }]),
    ],
    codex: [
      { type: 'session_meta', payload: { id: 'trial', cwd } },
      { type: 'event_msg', payload: { type: 'user_message', message: request } },
      { type: 'event_msg', payload: { type: 'patch_apply_end', success: true, changes: { [path]: {} } } },
    ],
  };
  return rows[host].map((row) => `${JSON.stringify({ timestamp: new Date().toISOString(), ...row })}\n`).join('');
}

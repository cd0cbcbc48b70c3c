import { basename } from 'node:path';
import * as z from 'zod/mini';
import { tryStat } from '../../system/files.ts';
import { someText } from '../content.ts';
import { formatHookJson, parseHookJson, sampleHookJson } from '../hook-json.ts';
import type { Host } from '../host.ts';
import { createCodexThread } from './app-server.ts';
import { askCodexCheaply } from './ask.ts';
import { isSubagent, readMeta } from './header.ts';
import { codexLogs } from './logs.ts';
import { findHostProcess } from './process.ts';
import { codexFolder } from './rollouts.ts';
import { codexSetup } from './setup.ts';

const Logged = z.object({ transcript_path: someText });

export const codex: Host = {
  name: 'codex',
  title: 'Codex',
  oldestVersion: '0.148.0',
  logs: codexLogs,
  setup: codexSetup,
  formatReply: formatHookJson,
  measure: (text) => Buffer.byteLength(text),
  keepsAtCompaction: ['prompts'],
  longBriefing: 'in two hooks',
  takesSummaryRequest: false,
  currentSession: () => process.env.CODEX_SESSION_ID || process.env.CODEX_THREAD_ID,
  hostProcess: () => findHostProcess(codexFolder()).process,
  // Codex's shared server reports a session's end a minute after its terminal has closed.
  endsLate: { isOneSessionPerProcess: () => !findHostProcess(codexFolder()).isShared },
  createThread: createCodexThread,
  askCheaply: askCodexCheaply,

  parseHook(payload, isNamed) {
    if (!isNamed && !basename(Logged.parse(payload).transcript_path ?? '').startsWith('rollout-')) return undefined;
    const input = parseHookJson(payload);
    // Only a spawned agent's payload says that it is a subagent's.
    const meta = input?.log && tryStat(input.log)?.isFile() ? readMeta(input.log) : undefined;
    return meta && isSubagent(meta) ? undefined : input;
  },

  sample: (folder, cwd, request) =>
    sampleHookJson(folder, cwd, [
      { type: 'session_meta', payload: { id: 'trial', cwd } },
      { type: 'event_msg', payload: { type: 'user_message', message: request } },
      { type: 'event_msg', payload: { type: 'patch_apply_end', success: true, changes: { [`${cwd}/ledger.js`]: {} } } },
    ]),
};

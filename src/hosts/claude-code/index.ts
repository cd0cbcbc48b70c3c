import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { listFolder, readBytes } from '../../system/files.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { identify } from '../../system/processes.ts';
import { claudeFolder } from '../../system/user-folders.ts';
import { shellWord } from '../../text/quoting.ts';
import { someText } from '../content.ts';
import { formatHookJson, sampleHookJson } from '../hook-json.ts';
import type { Host } from '../host.ts';
import { askClaudeCheaply, createClaudeThread } from './ask.ts';
import { claudeLogs, hasMovedLog } from './logs.ts';
import { readClaudeMemory } from './memory.ts';
import { parseClaudeHook } from './payload.ts';
import { commandInPowerShell } from './powershell.ts';
import { claudeSetup } from './setup.ts';

const LiveSession = lazySchema(() => z.object({ sessionId: z.string(), procStart: someText }));

export const claudeCode: Host = {
  name: 'claude',
  title: 'Claude Code',
  oldestVersion: '2.1.213',
  logs: claudeLogs,
  setup: claudeSetup,
  parseHook: parseClaudeHook,
  formatReply: formatHookJson,
  measure: (text) => text.length,
  keepsAtCompaction: ['plan', 'last message'],
  longBriefing: 'in two hooks',
  takesSummaryRequest: true,
  currentSession: () => process.env.CLAUDE_CODE_SESSION_ID,
  hasMovedLog,
  createThread: createClaudeThread,
  askCheaply: askClaudeCheaply,
  readMemory: readClaudeMemory,
  commandIn: commandInPowerShell,

  sample(folder, cwd, request) {
    const message = (type: string, content: unknown): object => ({ type, cwd, message: { role: type, content } });
    return sampleHookJson(folder, cwd, [
      message('user', request),
      message('assistant', [{ type: 'tool_use', id: 'edit', name: 'Write', input: { file_path: `${cwd}/ledger.js` } }]),
      message('user', [{ type: 'tool_result', tool_use_id: 'edit', content: 'Done' }]),
    ]);
  },

  isRunning(id) {
    const folder = join(claudeFolder(), 'sessions');
    return listFolder(folder)
      .filter((name) => /^\d+\.json$/.test(name))
      .some((name) => {
        const live = tryParse(LiveSession, parseJson(readBytes(join(folder, name)) ?? ''));
        const host = live?.sessionId === id ? identify(Number.parseInt(name, 10)) : undefined;
        // A crash leaves the file behind, and its process id may have been reused.
        return host !== undefined && (process.platform !== 'linux' || host.started === live?.procStart);
      });
  },

  hostProcess(known) {
    const pid = Number(process.env.CLAUDE_PID);
    // On macOS this spares every Stop a run of `ps`.
    return known?.pid === pid ? known : identify(pid);
  },

  extendPath(launcher) {
    const file = process.env.CLAUDE_ENV_FILE;
    // Git Bash, which runs the model's commands on Windows, spells C:\a as /c/a.
    const folder = dirname(launcher).replace(
      /^([A-Za-z]):(.*)/,
      (_, drive: string, rest: string) => `/${drive.toLowerCase()}${rest.replaceAll('\\', '/')}`,
    );
    const line = `export PATH=${shellWord(folder)}:"$PATH"\n`;
    const present = (file && readBytes(file)?.toString()) || '';
    if (file && !present.includes(line)) appendFileSync(file, /[^\n]$/.test(present) ? `\n${line}` : line);
  },
};

import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HostName } from '../hosts/host.ts';
import type { HookName } from '../hosts/payload.ts';
import { sampleLog } from '../hosts/sample.ts';
import { readBytes, realPath, remove, statOf } from '../system/files.ts';
import { inline } from '../text/plain.ts';
import { appFolder } from './standby.ts';

export type Commands = Partial<Record<HookName, { command: string; args?: string[] }>>;

const REQUEST = 'Keep the trial ledger in integer cents';

/** Plays a short session through a host's installed hook commands, in a scratch project and home. Returns what failed. */
export function tryHooks(host: HostName, commands: Commands): string | undefined {
  const home = realPath(mkdtempSync(join(tmpdir(), 'session-continuity-')));
  try {
    const cwd = join(home, 'trial');
    const config = join(home, '.claude');
    for (const folder of [cwd, join(config, 'session-continuity')]) mkdirSync(folder, { recursive: true });
    // A project's hook commands find the installed copy through the user's folder.
    if (statOf(appFolder())) symlinkSync(appFolder(), join(config, 'session-continuity/app'), 'junction');
    const log = join(home, 'trial.jsonl');
    writeFileSync(log, sampleLog(host, cwd, REQUEST));
    const env = {
      PATH: process.env.PATH,
      SystemRoot: process.env.SystemRoot,
      HOME: home,
      USERPROFILE: home,
      CLAUDE_CONFIG_DIR: config,
      CLAUDE_PROJECT_DIR: cwd,
    };
    const play: [HookName, object, () => boolean][] = [
      ['Stop', {}, () => String(readBytes(join(cwd, '.claude/memory/SESSION.md'))).includes(REQUEST)],
      ['PreCompact', {}, () => host === 'codex' || output.includes('<continuity>')],
      ['SessionEnd', {}, () => true],
      [
        'SessionStart',
        { session_id: 'next', transcript_path: null, source: 'startup' },
        () => output.includes(REQUEST) && output.includes('closed normally'),
      ],
    ];
    let output = '';
    for (const [hook, fields, hasWorked] of play) {
      const { command = '', args } = commands[hook] ?? {};
      const input = JSON.stringify({
        session_id: 'trial',
        transcript_path: log,
        cwd,
        hook_event_name: hook,
        ...fields,
      });
      // From a file, since a piped stdin fails in Codex's sandbox.
      writeFileSync(join(home, 'input'), input);
      const stdin = openSync(join(home, 'input'), 'r');
      const options = { cwd, env, shell: !args, timeout: 10_000 };
      const run = spawnSync(command, args ?? [], { ...options, stdio: [stdin, 'pipe', 'pipe'], encoding: 'utf8' });
      closeSync(stdin);
      output = run.stdout ?? '';
      if (run.status !== 0 || !hasWorked())
        return `${hook} did not do its work: ${inline(run.error?.message ?? (run.stderr || output), 200) || 'it printed nothing'}`;
    }
    return undefined;
  } finally {
    remove(home);
  }
}

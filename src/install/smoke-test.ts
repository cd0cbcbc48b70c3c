import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HookName, Host } from '../hosts/host.ts';
import type { HookCommand } from '../hosts/setup.ts';
import { NOTICES_FOLDER } from '../store/notices.ts';
import { listFolder, readBytes, realPath, remove, tryStat } from '../system/files.ts';
import { inline } from '../text/plain.ts';
import { appFolder } from './precedence.ts';

export type Commands = Partial<Record<HookName, HookCommand>>;

const REQUEST = 'Keep the trial ledger in integer cents';

/** Plays a short session through a host's installed hook commands, in a scratch project and home. Returns what failed. */
export function smokeTestHooks(host: Host, commands: Commands): string | undefined {
  const home = realPath(mkdtempSync(join(tmpdir(), 'session-continuity-')));
  try {
    const cwd = join(home, 'trial');
    const config = join(home, '.claude');
    for (const folder of [cwd, join(config, 'session-continuity')]) mkdirSync(folder, { recursive: true });
    // Hook commands for a shell find the installed copy through the user's folder.
    const isByVariable = Object.values(commands).some(({ command }) => command.includes('CLAUDE_CONFIG_DIR'));
    if (isByVariable && tryStat(appFolder()))
      symlinkSync(appFolder(), join(config, 'session-continuity/app'), 'junction');
    const payloadFor = host.sample(home, cwd, REQUEST);
    const env = {
      PATH: process.env.PATH,
      SystemRoot: process.env.SystemRoot,
      HOME: home,
      USERPROFILE: home,
      CLAUDE_CONFIG_DIR: config,
      CLAUDE_PROJECT_DIR: cwd,
    };
    const play: [HookName, () => boolean][] = [
      ['Stop', () => String(readBytes(join(cwd, '.claude/memory/SESSION.md'))).includes(REQUEST)],
      ['PreCompact', () => !host.takesSummaryRequest || output.includes('<continuity>')],
      ['SessionEnd', () => true],
      ['SessionStart', () => output.includes(REQUEST) && output.includes('closed normally')],
    ];
    let output = '';
    for (const [hook, hasWorked] of play) {
      const { command, args } = commands[hook] ?? {};
      if (!command) continue;
      const input = JSON.stringify(payloadFor(hook));
      // From a file, since a piped stdin fails in Codex's sandbox.
      writeFileSync(join(home, 'input'), input);
      const stdin = openSync(join(home, 'input'), 'r');
      const options = { cwd, env, shell: !args, timeout: 10_000, windowsHide: true };
      const run = spawnSync(command, args ?? [], { ...options, stdio: [stdin, 'pipe', 'pipe'], encoding: 'utf8' });
      closeSync(stdin);
      output = run.stdout ?? '';
      // An asynchronous hook prints nothing, and leaves its complaint in a file.
      const notices = join(config, 'session-continuity', NOTICES_FOLDER);
      output ||= listFolder(notices)
        .map((name) => readBytes(join(notices, name)))
        .join('');
      if (run.status !== 0 || !hasWorked())
        return `${hook} did not do its work: ${inline(run.error?.message ?? (run.stderr || output), 200) || 'it printed nothing'}`;
    }
    return undefined;
  } finally {
    remove(home);
  }
}

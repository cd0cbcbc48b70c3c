import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ASKING_MODE } from './claude.ts';
import type { Sandbox } from './sandbox.ts';
import { until } from './until.ts';

const CLIENTS = {
  claude: { flags: ASKING_MODE, ready: '❯' },
  codex: { flags: [], ready: 'default ·' },
};

/** Opens an interactive client in a tmux server of its own, for what a headless run cannot show. */
export async function openTerminal(box: Sandbox, client: keyof typeof CLIENTS, ...args: string[]) {
  const { flags, ready } = CLIENTS[client];
  const socket = ['-S', join(mkdtempSync(join(box.root, 'tmux-')), 'socket')];
  // tmux may lie outside the sandbox's PATH.
  const program = execFileSync('sh', ['-c', 'command -v tmux || echo tmux'], { encoding: 'utf8' }).trim();
  const tmux = (...words: string[]): string =>
    execFileSync(program, [...socket, ...words], { env: box.env, encoding: 'utf8', stdio: 'pipe' });
  const isOpen = (): boolean => spawnSync(program, [...socket, 'has-session'], { env: box.env }).status === 0;
  const screen = (): string => tmux('capture-pane', '-p');
  const waitFor = (wanted: string | RegExp): Promise<boolean> =>
    until(() => (typeof wanted === 'string' ? screen().includes(wanted) : wanted.test(screen())), screen);

  /** Enter that comes with the text would be taken for part of a paste, so the text must show first. */
  async function type(text: string): Promise<void> {
    tmux('send-keys', '-l', '--', text);
    await waitFor(text);
    tmux('send-keys', 'Enter');
  }

  tmux('-f', '/dev/null', 'new-session', '-d', '-x', '200', '-y', '60', '-c', box.cwd, client, ...flags, ...args);
  const pid = Number(tmux('display-message', '-p', '#{pane_pid}'));
  onTestFinished(async () => {
    if (isOpen()) process.kill(-pid, 'SIGKILL');
    await until(() => !isOpen());
  });
  await waitFor(ready);
  return {
    screen,
    waitFor,
    type,
    async exit(): Promise<void> {
      await type('/exit');
      await until(() => !isOpen());
    },
  };
}

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { ASKING_MODE } from './claude.ts';
import type { Sandbox } from './sandbox.ts';
import { until } from './until.ts';

const CLIENTS = {
  claude: { flags: ASKING_MODE, ready: '❯' },
  codex: { flags: [], ready: 'default ·' },
};

/** A client takes a key that follows another at once for part of a paste. A longer gap does no harm. */
const KEY_GAP = 120;

/** Runs a program in a tmux server of its own, for what a headless run cannot show. */
export function startTerminal(box: Sandbox, command: string[]) {
  const socket = ['-S', join(mkdtempSync(join(box.root, 'tmux-')), 'socket')];
  // tmux may lie outside the sandbox's PATH.
  const program = execFileSync('sh', ['-c', 'command -v tmux || echo tmux'], { encoding: 'utf8' }).trim();
  const tmux = (...words: string[]): string =>
    execFileSync(program, [...socket, ...words], { env: box.env, encoding: 'utf8', stdio: 'pipe' });
  const isOpen = (): boolean => spawnSync(program, [...socket, 'has-session'], { env: box.env }).status === 0;
  const screen = (): string => tmux('capture-pane', '-p');
  const waitFor = (wanted: string | RegExp): Promise<boolean> =>
    until(() => (typeof wanted === 'string' ? screen().includes(wanted) : wanted.test(screen())), screen);

  async function press(...keys: string[]): Promise<void> {
    for (const [i, key] of keys.entries()) {
      await sleep(KEY_GAP);
      const before = screen();
      tmux('send-keys', key);
      // A busy client would read two keys at once. Not every key shows, so this gives up after a while.
      for (let looks = 0; i < keys.length - 1 && looks < 60 && screen() === before; looks++) await sleep(50);
    }
  }

  async function write(text: string): Promise<void> {
    tmux('send-keys', '-l', '--', text);
    await waitFor(text.trim());
  }

  async function type(text: string): Promise<void> {
    await write(text);
    await press('Enter');
  }

  // Given a single word, tmux would start a shell.
  tmux('-f', '/dev/null', 'new-session', '-d', '-x', '200', '-y', '60', '-c', box.cwd, '/usr/bin/env', ...command);
  const pid = Number(tmux('display-message', '-p', '#{pane_pid}'));
  async function kill(): Promise<void> {
    if (isOpen()) process.kill(-pid, 'SIGKILL');
    await until(() => !isOpen());
  }
  onTestFinished(({ task }) => {
    if (task.result?.state === 'fail' && isOpen()) console.log(screen().replace(/\s{3,}/g, '\n'));
    return kill();
  });
  return {
    screen,
    waitFor,
    press,
    write,
    type,
    kill,
    async exit(): Promise<void> {
      await type('/exit');
      await until(() => !isOpen());
    },
  };
}

export type Terminal = ReturnType<typeof startTerminal>;

export async function openTerminal(box: Sandbox, client: keyof typeof CLIENTS, ...args: string[]): Promise<Terminal> {
  const { flags, ready } = CLIENTS[client];
  const terminal = startTerminal(box, [client, ...flags, ...args]);
  await terminal.waitFor(ready);
  return terminal;
}

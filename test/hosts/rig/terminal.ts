import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ASKING_MODE } from './claude.ts';
import type { Sandbox } from './sandbox.ts';
import { until } from './until.ts';

/** Opens interactive Claude Code in a tmux server of its own, for what a headless run cannot show. */
export async function openTerminal(box: Sandbox, ...args: string[]) {
  const socket = ['-S', join(box.root, 'tmux.sock')];
  // tmux may lie outside the sandbox's PATH.
  const program = execFileSync('sh', ['-c', 'command -v tmux || echo tmux'], { encoding: 'utf8' }).trim();
  const tmux = (...words: string[]): string =>
    execFileSync(program, [...socket, ...words], { env: box.env, encoding: 'utf8', stdio: 'pipe' });
  const isOpen = (): boolean => spawnSync(program, [...socket, 'has-session'], { env: box.env }).status === 0;
  const screen = (): string => tmux('capture-pane', '-p');
  const waitFor = (text: string): Promise<boolean> => until(() => screen().includes(text), screen);

  /** Enter that comes with the text would be taken for part of a paste, so the text must show first. */
  async function type(text: string): Promise<void> {
    tmux('send-keys', '-l', '--', text);
    await waitFor(text);
    tmux('send-keys', 'Enter');
  }

  tmux(
    '-f',
    '/dev/null',
    'new-session',
    '-d',
    '-x',
    '200',
    '-y',
    '60',
    '-c',
    box.cwd,
    'claude',
    ...ASKING_MODE,
    ...args,
  );
  const pid = Number(tmux('display-message', '-p', '#{pane_pid}'));
  onTestFinished(async () => {
    if (isOpen()) process.kill(pid, 'SIGKILL');
    await until(() => !isOpen());
  });
  await waitFor('❯');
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

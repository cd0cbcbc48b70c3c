import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { CLIENTS_FOLDER, hasPinnedClients, PACKAGE_ROOT } from './rig/programs.ts';

function runOrExit([program = '', ...args]: string[], cwd: string): void {
  const { status, error } = spawnSync(program, args, { cwd, stdio: 'inherit' });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** The words that put a command in a network namespace with only loopback, where this system allows one. */
function offlinePrefix(): string[] {
  const withLoopback = ['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];
  // A user namespace makes us root, and Codex would then want root's folder in /tmp. So our own id is put back.
  const asOurselves = ['unshare', `--map-user=${process.getuid?.()}`, `--map-group=${process.getgid?.()}`];
  const args = [
    ['-n', ...withLoopback],
    ['-rn', ...withLoopback, ...asOurselves],
  ].find((words) => spawnSync('unshare', [...words, 'true']).status === 0);
  if (args) return ['unshare', ...args];
  console.warn('No network namespace can be had here (it needs `unshare` and `ip`), so the clients are not cut off.');
  return [];
}

if (!hasPinnedClients()) runOrExit(['npm', 'ci', '--ignore-scripts'], CLIENTS_FOLDER);

const vitest = [process.execPath, join(PACKAGE_ROOT, 'node_modules/vitest/vitest.mjs')];
const config = join(import.meta.dirname, 'vitest.config.ts');
runOrExit([...offlinePrefix(), ...vitest, 'run', '--config', config, ...process.argv.slice(2)], PACKAGE_ROOT);

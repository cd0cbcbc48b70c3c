import { spawnSync } from 'node:child_process';

/** The words that put a command in a network namespace with only loopback, where this system allows one. */
export function offlinePrefix(): string[] {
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

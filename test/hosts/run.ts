import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { offlinePrefix } from './rig/offline.ts';
import { CLIENTS_FOLDER, hasPinnedClients, PACKAGE_ROOT } from './rig/programs.ts';

function runOrExit([program = '', ...args]: string[], cwd: string): void {
  const { status, error } = spawnSync(program, args, { cwd, stdio: 'inherit' });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

// This keeps to the lock file too. `npm ci` would refuse it, for lacking some optional packages of other systems.
if (!hasPinnedClients())
  runOrExit(['npm', 'install', '--no-save', '--ignore-scripts', '--loglevel=error'], CLIENTS_FOLDER);

const vitest = [process.execPath, join(PACKAGE_ROOT, 'node_modules/vitest/vitest.mjs')];
const config = join(import.meta.dirname, 'vitest.config.ts');
runOrExit([...offlinePrefix(), ...vitest, 'run', '--config', config, ...process.argv.slice(2)], PACKAGE_ROOT);

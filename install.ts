import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

// Installing copies the built bundles, so it is the built command that does it.
const command = fileURLToPath(new URL('dist/sc.cjs', import.meta.url));
if (!existsSync(command)) await import('./scripts/build.ts');
process.exitCode =
  spawnSync(process.execPath, [command, 'install', ...process.argv.slice(2)], { stdio: 'inherit' }).status ?? 1;

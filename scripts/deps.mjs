// Installs the dependencies unless they are all there. It runs before they are, and in any system's shell.
import { spawnSync } from 'node:child_process';

const npm = (line, stdio) => spawnSync(`npm ${line} --include=dev`, { shell: true, stdio }).status ?? 1;

if (npm('ls', 'ignore')) {
  console.error('Installing the build tools, which can take a minute...');
  process.exitCode = npm('ci', 'inherit');
}

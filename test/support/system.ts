import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram } from '../../src/system/spawn.ts';

export const ROOT = resolve(fileURLToPath(import.meta.url), '../../..');

export const isWindows = process.platform === 'win32';

/** Whether this is a Unix with its shell. Tests of sh scripts, FIFOs, file modes and symlinks run only there. */
export const hasShell = !isWindows && existsSync('/bin/sh');

/** Git's path, which holds whatever a test does to PATH. */
export const GIT = findProgram('git') ?? 'git';

/** The script that `npm` runs. On Windows the command itself is a batch file, which only a shell starts. */
export function npmScript(): string {
  const besideNode = ['.', '../lib'].map((folder) =>
    join(dirname(process.execPath), folder, 'node_modules/npm/bin/npm-cli.js'),
  );
  const onPath = findProgram('npm');
  // Under pnpm or yarn the variable names their script.
  const script = [process.env.npm_execpath, ...besideNode, onPath && realpathSync(onPath)].find(
    (path) => path?.endsWith('npm-cli.js') && existsSync(path),
  );
  if (!script) throw new Error('npm was found neither beside Node nor on PATH.');
  return script;
}

/** Every variable by which a program finds the person's folders, on any system. */
export const scratchFolders = (home: string, temporary: string): Record<string, string> => ({
  HOME: home,
  USERPROFILE: home,
  APPDATA: join(home, 'AppData/Roaming'),
  LOCALAPPDATA: join(home, 'AppData/Local'),
  CLAUDE_CONFIG_DIR: join(home, '.claude'),
  TMPDIR: temporary,
  TEMP: temporary,
  TMP: temporary,
});

/** The variables without which Node, git and the system's own shell do not start. */
export function programVariables(): Record<string, string> {
  const folders = [dirname(process.execPath), dirname(GIT)];
  if (!isWindows) return { PATH: [...folders, ...(hasShell ? ['/usr/bin', '/bin'] : [])].join(delimiter) };
  const SystemRoot = process.env.SystemRoot ?? 'C:\\Windows';
  const system = join(SystemRoot, 'System32');
  return {
    PATH: [...folders, system].join(delimiter),
    SystemRoot,
    ComSpec: join(system, 'cmd.exe'),
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
  };
}

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Place, run } from './process.ts';
import { PACKAGE_ROOT, programs } from './programs.ts';
import { until } from './until.ts';

/** A scratch home with a git project in it, which is `cwd`. `env` inherits nothing. */
export interface Sandbox extends Place {
  root: string;
  home: string;
}

// Every path that we hand to a client's shell has to survive this.
const HOME_NAME = "Zoë O'Neil $x";
export const CLI = join(PACKAGE_ROOT, 'dist/sc.cjs');

export function writeFile(path: string, content: string | object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`);
}

export const readFile = (...parts: string[]): string => readFileSync(join(...parts), 'utf8');

/** Runs the built command as a person at a shell would. */
export const sc = (box: Sandbox, ...args: string[]): Promise<string> => run(box, 'node', CLI, ...args);

/** A hook exits 0 whatever happens, so a fault in one shows only in its log. */
function refuseHookErrors(home: string): void {
  const log = join(home, '.claude/session-continuity/errors.log');
  if (existsSync(log)) throw new Error(`A hook reported a problem:\n${readFile(log)}`);
}

export async function makeSandbox(files: Record<string, string>): Promise<Sandbox> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'sc-hosts-')));
  // Codex will not set itself up in a home that lies inside TMPDIR, so the two are side by side.
  const [home, tmp, bin] = [join(root, HOME_NAME), join(root, 'tmp'), join(root, 'bin')];
  onTestFinished(async () => {
    try {
      refuseHookErrors(home);
    } finally {
      // A hook may outlive a client that was killed, and write again while its folder is being removed.
      if (process.env.KEEP) console.log(`Kept ${root}`);
      else await until(() => spawnSync('rm', ['-rf', root]).status === 0);
    }
  });
  for (const folder of [tmp, bin]) mkdirSync(folder);
  for (const [name, program] of Object.entries(programs())) symlinkSync(program, join(bin, name));
  const box = {
    root,
    home,
    cwd: join(home, 'shop'),
    env: {
      PATH: `${bin}:/usr/bin:/bin`,
      HOME: home,
      CLAUDE_CONFIG_DIR: join(home, '.claude'),
      TMPDIR: tmp,
      XDG_RUNTIME_DIR: tmp,
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      TERM: 'xterm-256color',
    },
  };
  writeFile(join(home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
  // Codex runs commands in a login shell, where the system's profile replaces PATH.
  writeFile(join(home, '.profile'), `PATH='${box.env.PATH}'\n`);
  for (const [name, text] of Object.entries(files)) writeFile(join(box.cwd, name), text);
  await run(box, 'sh', '-c', 'git init -b main && git add -A && git commit -m "Start the shop"');
  return box;
}

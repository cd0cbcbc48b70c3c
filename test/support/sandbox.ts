import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const bundle = (name: string): string => join(ROOT, 'dist', `${name}.cjs`);

export interface Ran {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  input?: string;
  cwd?: string;
  env?: Record<string, string | undefined>;
}

interface Layout {
  files?: Record<string, string | Buffer>;
  git?: boolean;
  homeName?: string;
  /** Another project of the same user. */
  beside?: Sandbox;
}

const GIT_CONFIG = '[user]\nname = Test\nemail = test@example.invalid\n[maintenance]\nauto = false\n[gc]\nauto = 0\n';

/** Every file under a folder with its content, for comparing a tree before and after. */
export function treeOf(folder: string): Record<string, string> {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const files = names.sort().filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

/** A scratch home and project, with an environment built from nothing. */
export class Sandbox {
  readonly dir = mkdtempSync(join(tmpdir(), 'box-'));
  readonly home: string;
  readonly config: string;
  readonly env: Record<string, string>;
  project = join(this.dir, 'shop');

  constructor({ files = { 'README.md': 'A shop.\n' }, git = true, homeName = 'home', beside }: Layout = {}) {
    this.home = beside?.home ?? join(this.dir, homeName);
    this.config = join(this.home, '.claude');
    this.env = {
      HOME: this.home,
      CLAUDE_CONFIG_DIR: this.config,
      TMPDIR: this.dir,
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      GIT_CONFIG_GLOBAL: this.write(join(this.dir, 'gitconfig'), GIT_CONFIG),
      GIT_CONFIG_NOSYSTEM: '1',
    };
    for (const folder of [this.home, this.project]) mkdirSync(folder, { recursive: true });
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    if (git) this.sh('git init -q -b main --template= && git add -A && git commit -qm "Start the shop"');
  }

  /** Paths are from the project's root, unless absolute. */
  path(path: string): string {
    return resolve(this.project, path);
  }

  write(path: string, content: string | Buffer): string {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content);
    return this.path(path);
  }

  read(path: string): string {
    return readFileSync(this.path(path), 'utf8');
  }

  has(path: string): boolean {
    return existsSync(this.path(path));
  }

  settings(values: object): void {
    this.write(join(this.config, 'session-continuity.json'), JSON.stringify(values));
  }

  get sessionFile(): string {
    return this.read('.claude/memory/SESSION.md');
  }

  /** All that the product has written, in the project and in the user's folder. */
  get stored(): string {
    const folders = [this.path('.claude/memory'), join(this.config, 'session-continuity')];
    return folders.flatMap((folder) => Object.values(treeOf(folder))).join('\n');
  }

  run(program: string, args: string[], { input = '', cwd = '.', env }: RunOptions = {}): Ran {
    const options = { cwd: this.path(cwd), env: { ...this.env, ...env }, input, maxBuffer: 1 << 26 };
    const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: 'utf8' });
    return { status, stdout, stderr };
  }

  /** Runs Node bound by file modes, which root is only once it has given up two rights. */
  runAsUser(args: string[], options?: RunOptions): Ran {
    const drop = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
    return this.run('env', [...drop, process.execPath, ...args], options);
  }

  /** Runs beside others. Without `input`, stdin is left open. */
  launch(program: string, args: string[], { input, cwd = '.', env }: RunOptions = {}): Promise<Ran> {
    const child = spawn(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        output[name] += text;
      });
    }
    if (input !== undefined) child.stdin.end(input);
    return new Promise((done) => child.on('close', (status) => done({ status, ...output })));
  }

  /** A shell line that has to succeed. */
  sh(line: string, options?: RunOptions): string {
    const { status, stdout, stderr } = this.run('/bin/sh', ['-c', line], options);
    if (status !== 0) throw new Error(`${line} exited with ${status}: ${stderr}${stdout}`);
    return stdout;
  }

  commit(subject: string): void {
    this.sh('git add -A && git commit -q --allow-empty -m "$SUBJECT"', { env: { SUBJECT: subject } });
  }

  /** The built command, whatever its exit code. */
  attempt(args: string[], options?: RunOptions): Ran {
    return this.run(process.execPath, [bundle('sc'), ...args], options);
  }

  /** The built command, which has to succeed. */
  sc(...args: string[]): string {
    return succeeded(this.attempt(args));
  }

  json(...args: string[]): unknown {
    return JSON.parse(this.sc(...args, '--json'));
  }
}

export function succeeded({ status, stdout, stderr }: Ran): string {
  if (status !== 0) throw new Error(`Exit ${status}: ${stderr}${stdout}`);
  return stdout;
}

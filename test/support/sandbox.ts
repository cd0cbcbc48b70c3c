import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { HookName, Start } from './in-process.ts';
import { npmScript, programVariables, ROOT, scratchFolders } from './system.ts';
import { treeOf } from './tree.ts';

export { ROOT, treeOf };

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

/** Tests call hooks and commands in their own process. Benchmarks, and tests under BUNDLES=1, start the built bundles. */
export const inProcess = process.env.VITEST && !process.env.BUNDLES ? await import('./in-process.ts') : undefined;

const USUAL_FILES = { 'README.md': 'A shop.\n' };
const GIT_CONFIG = '[user]\nname = Test\nemail = test@example.invalid\n[maintenance]\nauto = false\n[gc]\nauto = 0\n';

/** A scratch home and project, with an environment built from nothing. */
export class Sandbox {
  readonly dir = mkdtempSync(join(tmpdir(), 'box-'));
  readonly home: string;
  readonly config: string;
  readonly env: Record<string, string>;
  project = join(this.dir, 'shop');

  constructor({ files = USUAL_FILES, git = true, homeName = 'home', beside }: Layout = {}) {
    this.home = beside?.home ?? join(this.dir, homeName);
    this.config = join(this.home, '.claude');
    this.env = {
      ...scratchFolders(this.home, this.dir),
      ...programVariables(),
      GIT_CONFIG_GLOBAL: this.write(join(this.dir, 'gitconfig'), GIT_CONFIG),
      GIT_CONFIG_NOSYSTEM: '1',
    };
    for (const folder of [this.home, this.project]) mkdirSync(folder, { recursive: true });
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    if (git && files === USUAL_FILES) cpSync(usualRepository(), this.path('.git'), { recursive: true });
    else if (git) {
      this.git('init', '-q', '-b', 'main', '--template=');
      this.commit('Start the shop');
    }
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

  /** Removes a file or a folder, which has to be there. */
  remove(path: string): void {
    rmSync(this.path(path), { recursive: true });
  }

  touch(path: string, at: number): void {
    utimesSync(this.path(path), new Date(at), new Date(at));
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
    const { pid, error, status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: 'utf8' });
    // A test that looks only for what is absent would pass if the program never started.
    if (!pid) throw error;
    return { status, stdout, stderr };
  }

  /** Runs Node bound by file modes, which root is only once it has given up two rights. */
  runAsUser(args: string[], options?: RunOptions): Ran {
    const drop = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
    return this.run('env', [...drop, process.execPath, ...args], options);
  }

  spawn(program: string, args: string[], { cwd = '.', env }: RunOptions = {}): ChildProcessWithoutNullStreams {
    return spawn(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
  }

  /** Runs beside others. Without `input`, stdin is left open. */
  launch(program: string, args: string[], options: RunOptions = {}): Promise<Ran> {
    const child = this.spawn(program, args, options);
    if (options.input !== undefined) child.stdin.end(options.input);
    return outcomeOf(child);
  }

  /** A shell line that has to succeed. Only for tests behind `hasShell`. */
  sh(line: string, options?: RunOptions): string {
    const { status, stdout, stderr } = this.run('/bin/sh', ['-c', line], options);
    if (status !== 0) throw new Error(`${line} exited with ${status}: ${stderr}${stdout}`);
    return stdout;
  }

  /** Git, which has to succeed. */
  git(...args: string[]): string {
    return succeeded(this.run('git', args));
  }

  commit(subject: string): void {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', subject);
  }

  /** npm, which has to succeed. */
  npm(args: string[], options?: RunOptions): string {
    return succeeded(this.run(process.execPath, [npmScript(), ...args, '--offline', '--no-update-notifier'], options));
  }

  start({ input = '', cwd = '.', env }: RunOptions = {}): Start {
    return { input, cwd: this.path(cwd), env: { ...this.env, ...env } };
  }

  /** A hook, in this process unless NODE_OPTIONS asks for a new one. */
  hook(name: HookName, options?: RunOptions, flags: string[] = []): Ran {
    const start = this.start(options);
    if (!inProcess || start.env.NODE_OPTIONS)
      return this.run(process.execPath, [bundle('launch'), bundle(name), ...flags], options);
    return inProcess.callHook(name, flags, start);
  }

  /** The command, whatever its exit code. One that waits for something needs a process here; `awaited` spares it. */
  attempt(args: string[], options?: RunOptions): Ran {
    const start = this.start(options);
    if (!inProcess || start.env.NODE_OPTIONS || inProcess.waits(args))
      return this.run(process.execPath, [bundle('sc'), ...args], options);
    return inProcess.callCommand(args, start);
  }

  /** The same for a command that waits. */
  async awaited(args: string[], options?: RunOptions): Promise<Ran> {
    return inProcess ? inProcess.awaitCommand(args, this.start(options)) : this.attempt(args, options);
  }

  /** The command, which has to succeed. */
  sc(...args: string[]): string {
    return succeeded(this.attempt(args));
  }

  json(...args: string[]): unknown {
    return JSON.parse(this.sc(...args, '--json'));
  }

  async scAwaited(...args: string[]): Promise<string> {
    return succeeded(await this.awaited(args));
  }

  async jsonAwaited(...args: string[]): Promise<unknown> {
    return JSON.parse(await this.scAwaited(...args, '--json'));
  }
}

let prepared: Sandbox | undefined;

/** The `.git` that most sandboxes start with. Copying it is quicker than three runs of git. */
function usualRepository(): string {
  prepared ??= new Sandbox({ files: { ...USUAL_FILES } });
  return prepared.path('.git');
}

export function succeeded({ status, stdout, stderr }: Ran): string {
  if (status !== 0) throw new Error(`Exit ${status}: ${stderr}${stdout}`);
  return stdout;
}

export function outcomeOf(child: ChildProcessWithoutNullStreams): Promise<Ran> {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
    });
  }
  // A program may exit without reading its input.
  child.stdin.on('error', () => child.stdin.destroy());
  return new Promise((done) => child.on('close', (status) => done({ status, ...output })));
}

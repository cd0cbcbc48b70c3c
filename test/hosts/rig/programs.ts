import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';

export const PACKAGE_ROOT = resolve(import.meta.dirname, '../../..');
export const CLIENTS_FOLDER = resolve(import.meta.dirname, '../clients');
const MODULES = join(CLIENTS_FOLDER, 'node_modules');

const Manifest = z.object({
  version: z.string().optional(),
  dependencies: z.record(z.string(), z.string()).default({}),
});

function manifestIn(folder: string) {
  const path = join(folder, 'package.json');
  return Manifest.parse(existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});
}

/** Kilo and Droid are pinned for one system only. */
export const isPinnedHere = (client: string): boolean =>
  !['kilo', 'droid'].includes(client) || (process.platform === 'linux' && process.arch === 'x64');

export const hasPinnedClients = (): boolean =>
  existsSync(join(MODULES, '.bin')) &&
  ['kilo', 'droid'].filter(isPinnedHere).every((client) => existsSync(programs()[client] ?? '')) &&
  Object.entries(manifestIn(CLIENTS_FOLDER).dependencies).every(
    ([name, version]) => manifestIn(join(MODULES, name)).version === version,
  );

/** Without its install script the `claude` package holds only a stub. The program is in the platform's package. */
function claudeProgram(): string {
  const scope = join(MODULES, '@anthropic-ai');
  const [name] = readdirSync(scope)
    .filter((folder) => folder.startsWith('claude-code-'))
    .sort();
  if (!name) throw new Error(`${scope} holds no build of Claude Code for this system.`);
  return join(scope, name, 'claude');
}

/** pi and Qwen Code need a newer Node than we do. */
export const onNewerNode = (client: string): string[] => [join(MODULES, '.bin/node'), join(MODULES, '.bin', client)];

/** What a sandbox has on its PATH, beside the system's own programs. */
export const programs = (): Record<string, string> => ({
  node: process.execPath,
  claude: claudeProgram(),
  codex: join(MODULES, '.bin/codex'),
  gemini: join(MODULES, '.bin/gemini'),
  copilot: join(MODULES, `@github/copilot-${process.platform}-${process.arch}/copilot`),
  kilo: join(MODULES, `@kilocode/cli-${process.platform}-${process.arch}/bin/kilo`),
  droid: join(MODULES, `@factory/cli-${process.platform}-${process.arch}/bin/droid`),
  opencode: join(MODULES, `opencode-${process.platform}-${process.arch}/bin/opencode`),
});

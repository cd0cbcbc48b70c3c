import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { askProgram } from '../../hosts/client.ts';
import { findHost } from '../../hosts/registry.ts';
import type { Project } from '../../store/project.ts';
import { remove } from '../../system/files.ts';

/** The model that `curate` and `learn` call. */
export interface Model {
  ask(prompt: string): Promise<string>;
  /** Set if it is this host's own, and so may see only what that host has seen. */
  host?: string;
}

/** A request holds untrusted text, so the model runs where there is nothing to read. */
async function inEmptyFolder(ask: (folder: string) => Promise<string>): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'session-continuity-'));
  try {
    return await ask(folder);
  } finally {
    remove(folder);
  }
}

const throughShell = (line: string): string[] =>
  process.platform === 'win32' ? ['cmd', '/c', line] : ['/bin/sh', '-c', line];

/** The command that was typed, else the one in the settings, else the small model of the host `source`, if it has one. */
export function chooseModel({ settings: { curator } }: Project, source: string, shell?: string): Model | undefined {
  // A command that is typed here and now is run here, so that its relative paths hold.
  if (shell !== undefined) return { ask: (prompt) => askProgram(throughShell(shell), prompt, process.cwd(), true) };
  if (Array.isArray(curator))
    return { ask: (prompt) => inEmptyFolder((folder) => askProgram(curator, prompt, folder, true)) };
  const askCheaply = findHost(source)?.askCheaply;
  return askCheaply && { ask: (prompt) => inEmptyFolder((folder) => askCheaply(prompt, folder)), host: source };
}

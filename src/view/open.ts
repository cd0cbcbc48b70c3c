import type * as ChildProcess from 'node:child_process';
import { dirname } from 'node:path';
import { findProgram } from '../system/spawn.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

/** Hands a file to the desktop, and does not wait: the opener may last as long as the browser. False if there is none. */
export function openInBrowser(file: string): boolean {
  const opener = findProgram(OPENERS[process.platform] ?? 'xdg-open');
  if (!opener) return false;
  const { spawn }: typeof ChildProcess = process.getBuiltinModule('node:child_process');
  const child = spawn(opener, [file], { cwd: dirname(file), detached: true, stdio: 'ignore' });
  // A start that failed has no id, which is all that the caller needs of the error.
  child.on('error', () => undefined).unref();
  return child.pid !== undefined;
}

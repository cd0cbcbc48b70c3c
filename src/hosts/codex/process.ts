import { readlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { hasCode } from '../../errors.ts';
import type { ProcessId } from '../../journal/records.ts';
import { listFolder, readBytes } from '../../system/files.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { findAncestor, identify } from '../../system/processes.ts';

const Daemon = lazySchema(() => z.object({ pid: z.number() }));

/** The process whose exit means that a session is over. One that `isShared` holds other terminals' sessions too. */
export interface HostProcess {
  process?: ProcessId;
  isShared: boolean;
}

function isTerminalHere(pid: string): boolean {
  const link = (name: string): string => readlinkSync(join('/proc', pid, name));
  try {
    return (
      basename(link('exe')) === 'codex' && link('cwd') === process.cwd() && /^\/dev\/(?:pts|tty)/.test(link('fd/0'))
    );
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EPERM', 'EACCES')) return false;
    throw error;
  }
}

/**
 * By default a hook's parent is Codex's background server, which serves every terminal and ends a session only a minute
 * after its terminal has gone. Nothing names that terminal, so it is known only when it is the one in this folder.
 */
export function findHostProcess(codexFolder: string): HostProcess {
  const parent = findAncestor(/codex/i);
  const daemon = tryParse(Daemon, parseJson(readBytes(join(codexFolder, 'app-server-daemon', 'daemon.pid')) ?? ''));
  if (!parent || parent.pid !== daemon?.pid) return { process: parent, isShared: false };
  const pids = process.platform === 'linux' ? listFolder('/proc').filter((name) => /^\d+$/.test(name)) : [];
  const [only, ...others] = pids.filter(isTerminalHere);
  const terminal = others.length ? undefined : identify(Number(only));
  return { process: terminal ?? parent, isShared: !terminal };
}

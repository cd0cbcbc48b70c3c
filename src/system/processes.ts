import { readFileSync, readlinkSync } from 'node:fs';
import { hasCode } from '../errors.ts';
import type { ProcessId } from '../session/records.ts';
import { runProgram } from './spawn.ts';

export interface ProcessFacts {
  name: string;
  parent: number;
  started: string;
}

/** Reads a line of /proc/<pid>/stat. The name may hold spaces and brackets; a zombie is gone. */
export function parseProcStat(stat: string): ProcessFacts | undefined {
  const close = stat.lastIndexOf(')');
  const fields = stat.slice(close + 2).split(' ');
  if (fields[0] === 'Z' || !fields[19]) return undefined;
  return { name: stat.slice(stat.indexOf('(') + 1, close), parent: Number(fields[1]), started: fields[19] };
}

/** Reads the output of `ps -o ppid=,lstart=,comm=`. */
export function parsePs(output: string): ProcessFacts | undefined {
  const [, parent, started, name] = /^\s*(\d+)\s+(.+?\d{4})\s+(.+)/.exec(output) ?? [];
  return parent && started && name ? { name, parent: Number(parent), started } : undefined;
}

function inspect(pid: number): ProcessFacts | undefined {
  try {
    if (process.platform === 'linux') return parseProcStat(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    process.kill(pid, 0);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EPERM', 'EACCES')) return undefined;
    throw error;
  }
  // Windows offers no quick way to a start time.
  if (process.platform === 'win32') return { name: '', parent: 0, started: '' };
  const args = ['LC_ALL=C', 'TZ=UTC', 'ps', '-o', 'ppid=,lstart=,comm=', '-p', String(pid)];
  return parsePs(runProgram('/usr/bin/env', args, undefined, 500).stdout ?? '');
}

/** Process ids mean something only within one boot and one namespace: not across a container or a sandbox. */
const ownSpace = (): string =>
  process.platform === 'linux'
    ? `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8)} ${readlinkSync('/proc/self/ns/pid')}`
    : process.platform;

export function identify(pid: number): ProcessId | undefined {
  const facts = Number.isInteger(pid) && pid > 0 ? inspect(pid) : undefined;
  return facts && { pid, started: facts.started, space: ownSpace() };
}

/** The nearest process above this one whose name matches. */
export function findAncestor(name: RegExp): ProcessId | undefined {
  let pid = process.ppid;
  for (let depth = 0; depth < 3 && pid > 1; depth++) {
    const facts = inspect(pid);
    if (facts && name.test(facts.name)) return identify(pid);
    pid = facts?.parent ?? 0;
  }
  return undefined;
}

export const isSameProcess = (a?: ProcessId, b?: ProcessId): boolean =>
  a !== undefined && a.pid === b?.pid && a.started === b.started;

/** Whether a process still lives, or nothing when that cannot be told from here. */
export function isAlive(id: ProcessId | undefined): boolean | undefined {
  return id && id.space === ownSpace() ? isSameProcess(id, identify(id.pid)) : undefined;
}

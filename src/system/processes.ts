import { readFileSync, readlinkSync } from 'node:fs';
import { hasCode } from '../errors.ts';
import type { ProcessId } from '../journal/records.ts';
import { orElse } from './files.ts';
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

// Each has its own -o, since `=` may take the rest of its argument as the title. On macOS `comm` is a path that the
// process can change, and `ucomm` is its name, as on Linux.
const PS_COLUMNS = ['ppid', 'state', 'lstart', 'ucomm'].flatMap((column) => ['-o', `${column}=`]);

/** Reads the output of `ps` for those columns. A zombie is gone. */
export function parsePs(output: string): ProcessFacts | 'gone' | undefined {
  const [, parent, state, started, name] = /^\s*(\d+)\s+(\S+)\s+(.+?\d{4})\s+(.*\S)/.exec(output) ?? [];
  if (state?.startsWith('Z')) return 'gone';
  return parent && started && name ? { name, parent: Number(parent), started } : undefined;
}

/** A sandbox answers EPERM for a process that it may not signal, which shows that there is one. */
function exists(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return !hasCode(error, 'ESRCH');
  }
}

/** What is known of a process. One that is there and cannot be looked at has no start time. */
function inspect(pid: number): ProcessFacts | undefined {
  const unseen = (): ProcessFacts | undefined => (exists(pid) ? { name: '', parent: 0, started: '' } : undefined);
  if (process.platform === 'linux') {
    const stat = orElse(() => readFileSync(`/proc/${pid}/stat`, 'utf8'), undefined);
    return stat === undefined ? unseen() : parseProcStat(stat);
  }
  // Windows offers no quick way to a start time.
  if (process.platform === 'win32' || !exists(pid)) return unseen();
  // The start time is spelled in the locale and the time zone.
  const { stdout = '' } = runProgram('/bin/ps', [...PS_COLUMNS, '-p', String(pid)], undefined, 500, {
    LC_ALL: 'C',
    TZ: 'UTC',
  });
  const facts = parsePs(stdout);
  return facts === 'gone' ? undefined : (facts ?? unseen());
}

let space: string | undefined;

/** Process ids mean something only within one boot and one namespace: not across a container or a sandbox. */
function ownSpace(): string {
  const onLinux = (): string =>
    `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8)} ${readlinkSync('/proc/self/ns/pid')}`;
  space ??= process.platform === 'linux' ? orElse(onLinux, '') : process.platform;
  return space;
}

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
  a !== undefined && a.pid === b?.pid && (a.started === b.started || !a.started || !b.started);

/** Whether a process still lives, or nothing when that cannot be told from here. */
export function isAlive(id: ProcessId | undefined): boolean | undefined {
  return id?.space && id.space === ownSpace() ? isSameProcess(id, identify(id.pid)) : undefined;
}

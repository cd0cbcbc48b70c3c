import * as z from 'zod/mini';
import type { SessionEvent } from '../session/events.ts';
import type { ProcessId } from '../session/records.ts';
import { later } from '../text/later.ts';
import { shellWord } from '../text/quoting.ts';

export const HostName = z.enum(['claude', 'codex']);
export type HostName = z.infer<typeof HostName>;

/** What an adapter must remember between two reads of a log, such as calls that await a result. Never prose. */
export const Carry = later(() => z.record(z.string(), z.string()));
export type Carry = Map<string, string>;

/** `strange` is a row that we should know and do not; `idle` is bookkeeping. */
export type Reading = SessionEvent[] | 'strange' | 'idle';

export interface LogHeader {
  id: string;
  cwd: string;
  headless: boolean;
  forkedFrom?: string;
  subagent?: boolean;
}

/** The signals of a full context that one row of a log gives. */
export interface Pressure {
  tokens?: number;
  window?: number;
  model?: string;
  outputSize?: number;
  compacted?: boolean;
}

/** An agent client with hooks and a log. Nothing outside `hosts/` knows its formats. */
export interface Host {
  name: HostName;
  /** The size of a briefing as the host's limit counts it. */
  measure(text: string): number;
  /** Whether PreCompact's output reaches the summariser. */
  takesSummaryRequest: boolean;
  /** Whether a new session in a process means that its earlier one is over, though no SessionEnd said so. */
  endsSessionsLate: boolean;
  readRow(line: Buffer, carry: Carry, subagent: boolean): Reading;
  pressureOf(row: unknown): Pressure | undefined;
  /** The token count at which this host compacts, or runs out. */
  limitOf(pressure: Pressure): number | undefined;
  headerOf(row: unknown, log: string): LogHeader | undefined;
  subagentLogs(log: string): string[];
  /** Logs that may belong to sessions begun in one of these folders. */
  logsFor(folders: string[]): string[];
  findLog(id: string): string | undefined;
  /** The host's own word on a session that our hooks never saw start. */
  isRunning(id: string): boolean;
  /** What a hook can learn from its surroundings. */
  caller(): { headless?: boolean; startFolder?: string };
  /** The process that holds the calling session. `known` is the one that it started in. */
  holder(known?: ProcessId): ProcessId | undefined;
  /** Puts our command on the model's PATH. In a host that cannot, it is named by its path. */
  extendPath?(launcher: string): void;
}

export const commandIn = (host: Host | undefined, launcher: string): string =>
  !host || host.extendPath ? 'session-continuity' : shellWord(launcher);

const MOST_CARRIED = 40;

export function remember(carry: Carry, key: string, value: string): void {
  carry.delete(key);
  carry.set(key, value);
  const [oldest] = carry.keys();
  if (carry.size > MOST_CARRIED && oldest !== undefined) carry.delete(oldest);
}

export function take(carry: Carry, key: string): string | undefined {
  const value = carry.get(key);
  carry.delete(key);
  return value;
}

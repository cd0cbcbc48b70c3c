import type { Cursor } from '../journal/cursor.ts';
import type { SessionEvent } from '../journal/events.ts';

/** The part of a log that holds the session's own conversation. Subagents have parts of their own. */
export const MAIN_LOG = 'main';

export interface LogHeader {
  id: string;
  cwd: string;
  headless: boolean;
  forkedFrom?: string;
  subagent?: boolean;
}

export interface LogStats {
  /** The position of its end, in the units of its cursors. */
  end: number;
  createdAt: number;
  writtenAt: number;
}

/** How full a session's context is. */
export interface LogUsage {
  tokens?: number;
  limit?: number;
  logBytes: number;
  /** Since the last compaction, which cleared the earlier ones. */
  largeOutputs: number;
  compacted: boolean;
}

export interface ReadRequest {
  part: string;
  /** Where the last read of this part ended. */
  cursor?: Cursor;
  /** Where to begin when there is no cursor, or it no longer fits the log. */
  floor: number;
  /** Skip to the log's last stretch. */
  tailOnly: boolean;
}

/** One bounded read. Its events are not redacted yet. */
export interface Chunk {
  events: SessionEvent[];
  cursor: Cursor;
  /** About how many bytes the log has after this chunk. */
  remaining: number;
  /** The log was replaced, so these events may have been read before. */
  mayRepeat: boolean;
  knownRows: number;
  unknownRows: number;
}

/** Reads one host's logs. A log is named by a string that only its reader interprets, so it need not be a file. */
export interface LogReader {
  /** The logs are files that our plugin writes, a header and then rows. What removes text removes it from them too. */
  isOurCopy?: true;
  /** What follows the cursor, or nothing when there is no news. */
  read(log: string, request: ReadRequest): Chunk | undefined;
  /** The subagents' parts that may have grown since their cursors. */
  changedParts(log: string, cursors: ReadonlyMap<string, Cursor>): string[];
  /** Nothing if the log is not this host's. A `thorough` look may be slow. */
  header(log: string, thorough: boolean): LogHeader | undefined;
  /** Nothing if the log is gone. */
  stat(log: string): LogStats | undefined;
  /** Logs that may belong to sessions begun in one of these folders. */
  list(folders: string[]): string[];
  /** Every log that the host has. This may be slow. */
  listAll(): string[];
  find(sessionId: string): string | undefined;
  /** From the last `reach` bytes. `window` is the context size that a hook was told. */
  measure(log: string, reach: number, window?: number): LogUsage;
}

import { withFile } from '../system/files.ts';
import { parseJson } from '../system/json.ts';
import { readLines } from '../system/lines.ts';
import type { Host, Pressure } from './host.ts';

const LARGE_OUTPUT = 20_000;

export interface LogPressure {
  tokens?: number;
  limit?: number;
  logBytes: number;
  /** Since the last compaction, which cleared the earlier ones. */
  largeOutputs: number;
  compacted: boolean;
}

/** How full a session's context is, from the last `reach` bytes of its log. `window` is what a hook was told. */
export function measureLog(host: Host, log: string, reach: number, window?: number): LogPressure {
  const result: LogPressure = { logBytes: 0, largeOutputs: 0, compacted: false };
  let usage: Pressure = {};
  withFile(log, (fd, { size }) => {
    result.logBytes = size;
    for (const { bytes } of readLines(fd, Math.max(0, size - reach), size)) {
      const row = host.pressureOf(parseJson(bytes));
      if (row?.compacted) {
        Object.assign(result, { compacted: true, largeOutputs: 0 });
        usage = { ...usage, tokens: row.tokens };
      } else if (row?.tokens !== undefined) usage = row;
      if ((row?.outputSize ?? 0) >= LARGE_OUTPUT) result.largeOutputs++;
    }
  });
  return { ...result, tokens: usage.tokens, limit: host.limitOf({ window, ...usage }) };
}

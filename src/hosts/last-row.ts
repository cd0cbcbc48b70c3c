import * as z from 'zod/mini';
import { MEGABYTE, readRange, withFile } from '../system/files.ts';
import { parseJson, tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { parseTime } from '../text/time.ts';

const REACH = 4 * MEGABYTE;
const Stamped = lazySchema(() => z.object({ timestamp: z.string() }));

/** The time of a log's last row that holds `marker`, or 0. With a quote in it, a marker never matches content. */
export function timeOfLastRow(log: string, marker: string): number {
  const tail = withFile(log, (fd, { size }) => readRange(fd, Math.max(0, size - REACH), size));
  const at = tail?.lastIndexOf(marker) ?? -1;
  if (!tail || at < 0) return 0;
  const row = tail.subarray(tail.lastIndexOf('\n', at) + 1, Math.max(0, tail.indexOf('\n', at)));
  return parseTime(tryParse(Stamped, parseJson(row))?.timestamp);
}

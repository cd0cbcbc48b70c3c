import { closeSync, openSync, writeSync } from 'node:fs';
import { MEGABYTE, readBytes } from '../system/files.ts';

/**
 * Overwrites lines where they are, padded to their length: hooks may be appending, and caches count bytes. `change`
 * never makes a line longer, and an empty line removes it. Returns whether any line changed, or would.
 */
export function rewriteLines(path: string, change: (line: string) => string, dryRun = false): boolean {
  const bytes = readBytes(path, 1024 * MEGABYTE) ?? Buffer.alloc(0);
  let fd: number | undefined;
  let hasChanged = false;
  try {
    for (let at = 0, end = 0; at < bytes.length; at = end + 1) {
      end = bytes.indexOf('\n', at);
      if (end < 0) end = bytes.length;
      const line = bytes.toString('utf8', at, end);
      const changed = line.trim() ? change(line) : line;
      if (changed === line) continue;
      hasChanged = true;
      if (dryRun) break;
      const padded = Buffer.alloc(end - at, ' ');
      padded.write(changed);
      fd ??= openSync(path, 'r+');
      writeSync(fd, padded, 0, padded.length, at);
    }
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
  return hasChanged;
}

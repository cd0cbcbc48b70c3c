import * as z from 'zod/mini';
import { MEGABYTE, withFile } from '../system/files.ts';
import { parseJson, tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { readLines } from '../system/lines.ts';
import { parseTime } from '../text/time.ts';

/** Finds an earlier row by an id in it. A cursor is stored unredacted, so it carries such ids and never their prose. */
export type LookBack = <T>(id: string, pick: (row: unknown) => T | undefined) => T | undefined;

/** Searches around `offset` in the last of `files` first, where the row nearly always is. */
export const lookBackIn =
  (files: string[], offset: number): LookBack =>
  (id, pick) => {
    const near = { file: files.at(-1) ?? '', from: Math.max(0, offset - 2 * MEGABYTE) };
    for (const { file, from } of [near, ...files.map((each) => ({ file: each, from: 0 })).reverse()]) {
      const found = withFile(file, (fd, { size }) => {
        for (const { bytes } of readLines(fd, from, size)) {
          const picked = bytes.includes(id) ? pick(parseJson(bytes)) : undefined;
          if (picked !== undefined) return picked;
        }
        return undefined;
      });
      if (found !== undefined) return found;
    }
    return undefined;
  };

const Stamped = lazySchema(() => z.looseObject({ timestamp: z.string() }));

/** The time of the earlier row that has this id under `key`. */
export const timeOfRow = (lookBack: LookBack, key: string, id: string): number | undefined =>
  lookBack(id, (value) => {
    const row = tryParse(Stamped, value);
    return row?.[key] === id ? parseTime(row.timestamp) : undefined;
  });

import * as z from 'zod/mini';
import { NewerFormatError } from '../errors.ts';
import { parseJson, tryParse } from '../system/json.ts';

/** The version that every stored record carries. */
export const FORMAT = 1;

const Versioned = z.object({ version: z.number() });

/** How a record of this version begins. It needs no second look, which adds up in a long file. */
const CURRENT = `{"version":${FORMAT},`;

export const encode = (record: object): string => JSON.stringify({ version: FORMAT, ...record });

export function refuseNewer(value: unknown, file: string, newest = FORMAT): void {
  const version = tryParse(Versioned, value)?.version ?? FORMAT;
  if (version > newest) throw new NewerFormatError(file, version);
}

/** A stored record, or nothing if it is damaged. One from a newer release is refused. */
export function decode<T>(
  schema: z.ZodMiniType<T>,
  text: string | Buffer,
  file: string,
  newest = FORMAT,
): T | undefined {
  const value = parseJson(text);
  if (typeof text !== 'string' || !text.startsWith(CURRENT)) refuseNewer(value, file, newest);
  return tryParse(schema, value);
}

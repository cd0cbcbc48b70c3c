import type * as z from 'zod/mini';

/** The value in a JSON text, or nothing if the text is broken. */
export function parseJson(text: string | Buffer): unknown {
  try {
    return JSON.parse(text.toString().trim());
  } catch {
    return undefined;
  }
}

/** `value` if it fits the schema. */
export const tryParse = <T>(schema: z.ZodMiniType<T>, value: unknown): T | undefined => schema.safeParse(value).data;

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

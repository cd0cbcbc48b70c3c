import * as z from 'zod/mini';

/** A field that we can do without: a wrong type costs the field, not the row. */
export const lenient = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);
export const someText = lenient(z.string());
export const flag = lenient(z.boolean());

/** Message content as hosts write it: a string, or blocks of which some have text. */
export const Content = z.union([z.string(), z.array(z.object({ text: someText }))]);

export const textOf = (content: z.infer<typeof Content> | undefined): string =>
  typeof content === 'string'
    ? content
    : (content ?? [])
        .map((block) => block.text)
        .filter((text) => text !== undefined)
        .join('\n');

export const invokesOwnSkill = (text: string): boolean => /^[/$](?:[\w-]+:)?(?:session|codex)-continuity\b/.test(text);

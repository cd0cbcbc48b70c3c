import { InvalidArgumentError, Option } from 'commander';
import * as z from 'zod/mini';

/** One option: how commander parses it, and the type of its value. Its flag follows from its key, as `deadEnd` gives `--dead-end`. */
export interface OptionSpec<T> {
  build(flag: string): Option;
  schema: z.ZodMiniType<T | undefined>;
}

export type Options = Record<string, OptionSpec<unknown>>;
export type Values<O extends Options> = { [K in keyof O]?: O[K] extends OptionSpec<infer T> ? T : never };

const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function choose<T extends string>(values: readonly T[], given: string): T {
  const value = values.find((known) => known === given.toLowerCase());
  if (!value) throw new InvalidArgumentError(`It must be one of: ${values.join(', ')}.`);
  return value;
}

export const flag = (description: string, short?: string): OptionSpec<boolean> => ({
  build: (long) => new Option(short ? `${short}, ${long}` : long, description),
  schema: z.optional(z.boolean()),
});

export const text = (description: string, placeholder = '<text>'): OptionSpec<string> => ({
  build: (long) => new Option(`${long} ${placeholder}`, description),
  schema: z.optional(z.string()),
});

/** A repeatable option. With a placeholder in square brackets it may stand alone, and then gives an empty text. */
export const texts = (description: string, placeholder = '<text>'): OptionSpec<string[]> => ({
  build(long) {
    const option = new Option(`${long} ${placeholder}`, `${description}; repeatable`).argParser(append);
    return option.optional ? option.preset('') : option;
  },
  schema: z.optional(z.array(z.string())),
});

export const integer = (description: string, least: number): OptionSpec<number> => ({
  build: (long) =>
    new Option(`${long} <n>`, description).argParser((value) => {
      if (!/^\d+$/.test(value) || Number(value) < least)
        throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
      return Number(value);
    }),
  schema: z.optional(z.number()),
});

/** One of a fixed set of values, in any case. */
export const oneOf = (description: string, values: readonly string[], placeholder = '<name>'): OptionSpec<string> => ({
  build: (long) =>
    new Option(`${long} ${placeholder}`, `${description}: ${values.join(', ')}`).argParser((given) =>
      choose(values, given),
    ),
  schema: z.optional(z.string()),
});

/** The same, but only as it is spelled here, since a host's permission rule has to match it. */
export const exactlyOneOf = <T extends string>(description: string, values: readonly T[]): OptionSpec<T> => ({
  build: (long) => new Option(`${long} <name>`, description).choices(values),
  schema: z.optional(z.literal(values)),
});

export const someOf = (values: readonly string[], fallback: string): OptionSpec<string[]> => ({
  build: (long) =>
    new Option(`${long} <name>`, `${values.join(', ')}; repeatable (default: ${fallback})`).argParser(
      (given, earlier: string[] | undefined) => append(choose(values, given), earlier),
    ),
  schema: z.optional(z.array(z.string())),
});

export const hidden = <T>(spec: OptionSpec<T>): OptionSpec<T> => ({
  ...spec,
  build: (long) => spec.build(long).hideHelp(),
});

export const excluding = <T>(others: string[], spec: OptionSpec<T>): OptionSpec<T> => ({
  ...spec,
  build: (long) => spec.build(long).conflicts(others),
});

export const buildOptions = (options: Options): Option[] =>
  Object.entries(options).map(([key, { build }]) => build(`--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`));

/** Commander's values are untyped, so each is checked against its option's schema. */
export const parseOptions = <O extends Options>(options: O, given: Record<string, unknown>): Values<O> =>
  z
    .custom<Values<O>>(() => Object.entries(options).every(([key, { schema }]) => schema.safeParse(given[key]).success))
    .parse(Object.fromEntries(Object.entries(given).filter(([key]) => key in options)));

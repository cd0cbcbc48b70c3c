/** One option of a command. Its flag follows from its key, as `deadEnd` gives `--dead-end`. */
export interface OptionSpec<T = unknown> {
  kind: 'flag' | 'text' | 'integer';
  description: string;
  /** In square brackets if the option may stand alone, which gives an empty text. */
  placeholder?: string;
  short?: string;
  repeatable?: boolean;
  /** The only values, in any case unless `exact`. */
  values?: readonly string[];
  exact?: boolean;
  least?: number;
  /** The most that an MCP client may ask for, since the answer goes into a model's context. */
  mostForTools?: number;
  hidden?: boolean;
  /** The keys of options that cannot be given with it. */
  excludes?: string[];
  /** Never set. It carries the value's type. */
  value?: T;
}

export type Options = Record<string, OptionSpec>;
export type Values<O extends Options> = { [K in keyof O]?: O[K]['value'] };

export const flag = (description: string, short?: string): OptionSpec<boolean> => ({
  kind: 'flag',
  description,
  short,
});

export const text = (description: string, placeholder = '<text>'): OptionSpec<string> => ({
  kind: 'text',
  description,
  placeholder,
});

export const texts = (description: string, placeholder = '<text>'): OptionSpec<string[]> => ({
  kind: 'text',
  description,
  placeholder,
  repeatable: true,
});

export const integer = (description: string, least: number): OptionSpec<number> => ({
  kind: 'integer',
  description,
  placeholder: '<n>',
  least,
});

export const oneOf = (description: string, values: readonly string[], placeholder = '<name>'): OptionSpec<string> => ({
  ...text(`${description}: ${values.join(', ')}`, placeholder),
  values,
});

/** Only as it is spelled here, since a host's permission rule has to match it. */
export const exactlyOneOf = <T extends string>(description: string, values: readonly T[]): OptionSpec<T> => ({
  kind: 'text',
  description,
  placeholder: '<name>',
  values,
  exact: true,
});

export const someOf = (values: readonly string[], fallback: string): OptionSpec<string[]> => ({
  ...texts(`${values.join(', ')} (default: ${fallback})`, '<name>'),
  values,
});

export const hidden = <T>(spec: OptionSpec<T>): OptionSpec<T> => ({ ...spec, hidden: true });

export const excluding = <T>(excludes: string[], spec: OptionSpec<T>): OptionSpec<T> => ({ ...spec, excludes });

export const YES = flag('do not ask', '-y');

export const TARGET_OPTION = text("a topic's handoff", '<name>');

export const PERIOD_OPTIONS = {
  since: text('from a local date, a day such as yesterday or tuesday, or an age such as 3d', '<when>'),
  until: text('up to the end of one', '<when>'),
};
export const REACH_OPTIONS = {
  ...PERIOD_OPTIONS,
  branch: text('only on this branch', '<name>'),
  allProjects: flag('in every project'),
};

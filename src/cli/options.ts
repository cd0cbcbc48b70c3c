import { InvalidArgumentError, Option } from 'commander';
import type { OptionSpec } from '../commands/options.ts';

function parseValue({ kind, values, least = 0 }: OptionSpec, given: string): string | number {
  if (kind === 'integer') {
    if (!/^\d+$/.test(given) || Number(given) < least)
      throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
    return Number(given);
  }
  if (values && !values.includes(given.toLowerCase()))
    throw new InvalidArgumentError(`It must be one of: ${values.join(', ')}.`);
  return values ? given.toLowerCase() : given;
}

/** The option by which commander gives a value of the type that `spec` promises. */
export function buildOption(key: string, spec: OptionSpec): Option {
  const long = `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
  const flags = [spec.short && `${spec.short},`, long, spec.placeholder].filter(Boolean).join(' ');
  const option = new Option(flags, spec.repeatable ? `${spec.description}; repeatable` : spec.description)
    .hideHelp(spec.hidden ?? false)
    .conflicts(spec.excludes ?? []);
  if (spec.kind === 'flag') return option;
  if (spec.exact && spec.values) return option.choices(spec.values);
  if (option.optional) option.preset('');
  return spec.repeatable
    ? option.argParser((given, earlier: unknown[] = []) => [...earlier, parseValue(spec, given)])
    : option.argParser((given) => parseValue(spec, given));
}

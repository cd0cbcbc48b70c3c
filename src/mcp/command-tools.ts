import * as z from 'zod';
import type { Command, CommandTool, Terminal } from '../commands/define.ts';
import type { OptionSpec } from '../commands/options.ts';
import { COMMANDS } from '../commands/table.ts';
import { Failure } from '../errors.ts';
import { filled, list, type Toolbox, where } from './toolbox.ts';

const refuse = (): Promise<never> => Promise.reject(new Failure('This needs a person at a terminal.'));
const NO_TERMINAL: Terminal = {
  isInteractive: false,
  ask: refuse,
  readInput: refuse,
  confirm: refuse,
  tell() {},
  showProgress() {},
};

function schemaOf({ kind, values, repeatable, least = 0, mostForTools }: OptionSpec): z.ZodType {
  if (kind === 'flag') return z.boolean();
  if (kind === 'integer')
    return z
      .int()
      .min(least)
      .max(mostForTools ?? Number.MAX_SAFE_INTEGER);
  if (!values) return repeatable ? list : z.string();
  return repeatable ? z.array(z.enum(values)) : z.enum(values);
}

function addTool(tools: Toolbox, command: Command, tool: CommandTool, packageFolder: string): void {
  const { argument } = tool;
  const words = (argument?.optional ? z.string().optional() : filled).describe(argument?.description ?? '');
  const offered = Object.entries(command.options ?? {}).filter(([key]) => tool.options?.includes(key));
  const shape: z.ZodRawShape = {
    ...(argument && { [argument.name]: words }),
    ...Object.fromEntries(offered.map(([key, spec]) => [key, schemaOf(spec).optional().describe(spec.description)])),
    ...where,
  };
  tools.add(tool.name, tool.effect, tool.description, shape, async (given) => {
    const report = await command.run({
      context: await tools.context(z.object(where).parse(given)),
      args: argument ? [words.parse(given[argument.name])] : [],
      options: Object.fromEntries(offered.map(([key]) => [key, given[key]])),
      terminal: NO_TERMINAL,
      packageFolder,
      isTool: true,
    });
    if (report.failed) throw new Failure(report.text);
    return report.text;
  });
}

/** Adds a tool for each command that names one. */
export function addCommandTools(tools: Toolbox, packageFolder: string): void {
  const commands = Object.values(COMMANDS)
    .flat()
    .flatMap((entry) => ('commands' in entry ? entry.commands : [entry]));
  for (const command of commands) if (command.tool) addTool(tools, command, command.tool, packageFolder);
}

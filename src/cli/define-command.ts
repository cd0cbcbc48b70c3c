import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { inline } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';
import { resolveCommandContext } from '../work/caller.ts';
import type { Options, Values } from './options.ts';
import { buildOptions, flag, parseOptions, text } from './options.ts';
import type { Report } from './output.ts';
import { print } from './output.ts';

const COMMON = {
  root: text("the project's root", '<folder>'),
  session: text('the session to act on; the start of its id is enough', '<id>'),
  json: flag('print JSON'),
};

export interface Invocation<O extends Options> {
  context: CommandContext;
  args: (string | undefined)[];
  options: Values<O>;
}

export interface CommandSpec<O extends Options> {
  /** Its name and arguments, as commander reads them. */
  usage: string;
  alias?: string;
  description: string;
  example: string;
  options?: O;
  /** Shown on a terminal while it runs. */
  progress?: string;
  run(invocation: Invocation<O>): Report | Promise<Report>;
}

/** The folder of the package, or of the installed copy, that this bundle runs from. */
export const packageFolder = (): string => dirname(__dirname);

export const exampleText = (example: string): string => `\nExample:\n  session-continuity ${example}`;

export function defineCommand<O extends Options>(parent: Command, spec: CommandSpec<O>): void {
  const command = parent
    .command(spec.usage)
    .description(spec.description)
    .addHelpText('after', exampleText(spec.example));
  if (spec.alias) command.alias(spec.alias);
  for (const option of buildOptions({ ...COMMON, ...spec.options })) command.addOption(option);
  command.action(async () => {
    const common = parseOptions(COMMON, command.opts());
    const context = resolveCommandContext(common, join(packageFolder(), 'bin/session-continuity'));
    const showsProgress = spec.progress !== undefined && process.stderr.isTTY;
    if (showsProgress) process.stderr.write(`${spec.progress}…`);
    let report: Report;
    try {
      const options = spec.options ? parseOptions(spec.options, command.opts()) : {};
      report = await spec.run({ context, args: command.args, options });
    } finally {
      if (showsProgress) process.stderr.write('\r\x1b[K');
      for (const warning of context.project.warnings) process.stderr.write(`warning: ${inline(warning)}\n`);
    }
    print(report, common.json);
  });
}

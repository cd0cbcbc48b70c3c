import { join } from 'node:path';
import type { Command } from 'commander';
import { inline } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';
import { resolveCommandContext } from '../work/caller.ts';
import type { Options, Values } from './options.ts';
import { buildOptions, flag, parseOptions, text } from './options.ts';
import type { Report } from './output.ts';
import { print } from './output.ts';
import type { Streams } from './terminal.ts';

const COMMON = {
  root: text("the project's root", '<folder>'),
  session: text('the session to act on; the start of its id is enough', '<id>'),
  json: flag('print JSON'),
};

export interface Invocation<O extends Options> extends Surroundings {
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

export interface Surroundings {
  streams: Streams;
  /** The folder of the package, or of the installed copy, that the command runs from. */
  packageFolder: string;
}

/** What each command does once its arguments are parsed. It gives the exit code. */
export const actions = new WeakMap<Command, (surroundings: Surroundings) => number | Promise<number>>();

export const exampleText = (example: string): string => `\nExample:\n  session-continuity ${example}`;

export function defineCommand<O extends Options>(parent: Command, spec: CommandSpec<O>): void {
  const command = parent
    .command(spec.usage)
    .description(spec.description)
    .addHelpText('after', exampleText(spec.example));
  if (spec.alias) command.alias(spec.alias);
  for (const option of buildOptions({ ...COMMON, ...spec.options })) command.addOption(option);
  command.action(() => undefined);
  actions.set(command, ({ streams, packageFolder }) => {
    const common = parseOptions(COMMON, command.opts());
    const context = resolveCommandContext(common, join(packageFolder, 'bin/session-continuity'));
    const showsProgress = spec.progress !== undefined && streams.stderr.isTTY;
    if (showsProgress) streams.stderr.write(`${spec.progress}…`);
    const warn = (): void => {
      if (showsProgress) streams.stderr.write('\r\x1b[K');
      for (const warning of context.project.warnings) streams.stderr.write(`warning: ${inline(warning)}\n`);
    };
    const succeed = (report: Report): number => {
      warn();
      print(streams, report, common.json);
      return report.failed ? 1 : 0;
    };
    const fail = (error: unknown): never => {
      warn();
      throw error;
    };
    try {
      const options = spec.options ? parseOptions(spec.options, command.opts()) : {};
      const report = spec.run({ context, args: command.args, options, streams, packageFolder });
      return report instanceof Promise ? report.then(succeed, fail) : succeed(report);
    } catch (error) {
      return fail(error);
    }
  });
}

import { join } from 'node:path';
import { CommanderError } from 'commander';
import * as z from 'zod/mini';
import type { Report } from '../commands/define.ts';
import { messageOf, UsageError } from '../errors.ts';
import type { ServerOptions } from '../mcp/server.ts';
import { inline, plain } from '../text/plain.ts';
import { resolveCommandContext } from '../work/caller.ts';
import { print } from './output.ts';
import { buildProgram, type Call } from './program.ts';
import type { Streams } from './terminal.ts';
import { terminalOn } from './terminal.ts';

const Common = z.object({
  root: z.optional(z.string()),
  session: z.optional(z.string()),
  json: z.optional(z.boolean()),
});

/** A command that waits for nothing ends before its caller goes on. */
type Status = number | Promise<number>;

function execute({ command, args, options: given }: Call, streams: Streams, packageFolder: string): Status {
  const common = Common.parse(given);
  const options = Object.fromEntries(Object.entries(given).filter(([key]) => command.options?.[key]));
  const context = resolveCommandContext(common, join(packageFolder, 'bin/session-continuity'));
  const terminal = terminalOn(streams);
  const finish = (): void => {
    terminal.showProgress('');
    for (const warning of context.project.warnings) terminal.tell(`warning: ${inline(warning)}`);
  };
  const succeed = (report: Report): number => {
    finish();
    print(streams, report, common.json);
    return report.failed ? 1 : 0;
  };
  const fail = (error: unknown): number => {
    finish();
    return statusOf(error, streams);
  };
  if (command.progress) terminal.showProgress(`${command.progress}…`);
  try {
    const report = command.run({ context, args, options, terminal, packageFolder });
    return report instanceof Promise ? report.then(succeed).catch(fail) : succeed(report);
  } catch (error) {
    return fail(error);
  }
}

async function serve(options: ServerOptions, packageFolder: string): Promise<number> {
  // Loaded on use, since the SDK is large.
  const { serveOnStdio } = await import('../mcp/server.ts');
  await serveOnStdio(options, packageFolder);
  return 0;
}

function statusOf(error: unknown, { stderr }: Streams): number {
  if (error instanceof CommanderError) return error.exitCode ? 2 : 0;
  stderr.write(`session-continuity: ${plain(messageOf(error))}\n`);
  return error instanceof UsageError ? 2 : 1;
}

/** Runs a command line, and gives its exit code: 0 is success, 1 a failure and 2 a wrong call. */
export function runCli(args: string[], streams: Streams, packageFolder: string): Status {
  let status: Status = 0;
  const onCall = (call: Call): void => {
    status = execute(call, streams, packageFolder);
  };
  const onServe = (options: ServerOptions): void => {
    status = serve(options, packageFolder);
  };
  try {
    const isBare = !args.length || /^--(?:json|root|session)\b/.test(args[0] ?? '');
    buildProgram(streams, onCall, onServe).parse(isBare ? ['status', ...args] : args, { from: 'user' });
    return status;
  } catch (error) {
    return statusOf(error, streams);
  }
}

import { dirname, join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod/mini';
import { Failure, hasCode, messageOf, UsageError } from '../../src/errors.ts';
import { locate, type Scope } from '../../src/operations/scope.ts';
import { inline, plain } from '../../src/text/plain.ts';

const LARGEST_INPUT = 16 << 20;
const Common = z.object({
  root: z.optional(z.string()),
  session: z.optional(z.string()),
  json: z.optional(z.boolean()),
});

/** What a command hands back: the same facts for `--json` and for a person. */
export interface Report {
  data: unknown;
  text: string;
  failed?: boolean;
  /** The text is a filter's output, which must not gain a line break. */
  exact?: boolean;
}

export const text = z.optional(z.string());
export const texts = z.optional(z.array(z.string()));
export const flag = z.optional(z.boolean());
export const amount = z.optional(z.number());

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const wholeNumber =
  (least: number) =>
  (value: string): number => {
    if (!/^\d+$/.test(value) || Number(value) < least)
      throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
    return Number(value);
  };

/** An option with a fixed set of values, in any case. */
export const oneOf = (flags: string, description: string, values: readonly string[]): Option =>
  new Option(flags, `${description}: ${values.join(', ')}`).argParser((value) => {
    if (!values.includes(value.toLowerCase()))
      throw new InvalidArgumentError(`It must be one of: ${values.join(', ')}.`);
    return value.toLowerCase();
  });

export function createProgram(name: string): Command {
  return new Command(name)
    .exitOverride()
    .showSuggestionAfterError()
    .configureOutput({ outputError: (message, write) => write(plain(message)) });
}

export function define(parent: Command, signature: string, description: string, example: string): Command {
  return parent
    .command(signature)
    .description(description)
    .option('--root <folder>', "the project's root")
    .option('--session <id>', 'the session to act on; the start of its id is enough')
    .option('--json', 'print JSON')
    .addHelpText('after', `\nExample:\n  session-continuity ${example}`);
}

/** The folder of the package, or of the installed copy, that this bundle runs from. */
export const packageFolder = (): string => dirname(__dirname);

export interface Call<T> {
  scope: Scope;
  args: (string | undefined)[];
  options: T;
}

const UNPRINTABLE = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export function print(report: Report, json = false): void {
  // Stored and tracked text may hold anything, and must not drive the terminal.
  const shown = report.exact ? report.text : `${plain(report.text)}\n`;
  process.stdout.write(
    json
      ? `${JSON.stringify(report.data, null, 2).replace(UNPRINTABLE, escaped)}\n`
      : process.stdout.isTTY && !process.env.NO_COLOR && !report.exact
        ? coloured(shown)
        : shown,
  );
  if (report.failed) process.exitCode = 1;
}

const coloured = (shown: string): string =>
  shown
    .replace(/^#{1,2} .*/gm, '\x1b[1m$&\x1b[0m')
    .replace(/^✓|█+/gm, '\x1b[32m$&\x1b[0m')
    .replace(/^✗/gm, '\x1b[31m$&\x1b[0m');

/** Binds a command to its operation. Commander's options are untyped, so `shape` reads them. */
export function act<S extends z.core.$ZodLooseShape>(
  command: Command,
  shape: S,
  run: (call: Call<z.infer<z.ZodMiniObject<S>>>) => Report | Promise<Report>,
  progress?: string,
): void {
  command.action(async () => {
    const common = Common.parse(command.opts());
    const scope = locate(common, join(packageFolder(), 'bin/session-continuity'));
    const showsProgress = progress !== undefined && process.stderr.isTTY;
    if (showsProgress) process.stderr.write(`${progress}…`);
    let report: Report;
    try {
      report = await run({ scope, args: command.args, options: z.object(shape).parse(command.opts()) });
    } finally {
      if (showsProgress) process.stderr.write('\r\x1b[K');
      for (const warning of scope.project.warnings) process.stderr.write(`warning: ${inline(warning)}\n`);
    }
    print(report, common.json);
  });
}

export async function readStdin(): Promise<string> {
  if (process.stdin.isTTY) throw new UsageError('This command reads from stdin. Pipe the text into it.');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > LARGEST_INPUT) throw new Failure('The input is larger than the limit of 16 MB.');
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

const CommanderExit = z.object({ exitCode: z.number(), code: z.string().check(z.startsWith('commander.')) });

/** Runs a program. Exit 0 is success, 1 a failure and 2 a wrong call. */
export async function runProgram(program: Command, args: string[]): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error) => {
    if (hasCode(error, 'EPIPE')) process.exit();
    process.stderr.write(`session-continuity: the output could not be written: ${error.message}\n`);
    process.exit(1);
  });
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    const exit = CommanderExit.safeParse(error).data;
    if (!exit) process.stderr.write(`session-continuity: ${plain(messageOf(error))}\n`);
    process.exitCode = exit ? (exit.exitCode ? 2 : 0) : error instanceof UsageError ? 2 : 1;
  }
}

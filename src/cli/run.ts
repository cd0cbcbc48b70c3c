import type { Command } from 'commander';
import * as z from 'zod/mini';
import { hasCode, messageOf, UsageError } from '../errors.ts';
import { plain } from '../text/plain.ts';

const CommanderExit = z.object({ exitCode: z.number(), code: z.string().check(z.startsWith('commander.')) });

/** Runs a program. Exit 0 is success, 1 a failure and 2 a wrong call. */
export async function runCli(program: Command, args: string[]): Promise<void> {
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

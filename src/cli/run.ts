import { CommanderError } from 'commander';
import { messageOf, UsageError } from '../errors.ts';
import { plain } from '../text/plain.ts';
import { actions, type Surroundings } from './define-command.ts';
import { buildProgram } from './program.ts';

/** Runs a command line, and gives its exit code: 0 is success, 1 a failure and 2 a wrong call. */
export function runCli(args: string[], surroundings: Surroundings): number | Promise<number> {
  const fail = (error: unknown): number => {
    if (error instanceof CommanderError) return error.exitCode ? 2 : 0;
    surroundings.streams.stderr.write(`session-continuity: ${plain(messageOf(error))}\n`);
    return error instanceof UsageError ? 2 : 1;
  };
  try {
    let chosen = buildProgram(surroundings.streams);
    chosen.hook('preAction', (_, command) => {
      chosen = command;
    });
    chosen.parse(args, { from: 'user' });
    const status = actions.get(chosen)?.(surroundings) ?? 0;
    return status instanceof Promise ? status.catch(fail) : status;
  } catch (error) {
    return fail(error);
  }
}

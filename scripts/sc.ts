#!/usr/bin/env node
import { dirname } from 'node:path';
import { runCli } from '../src/cli/run.ts';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit();
  process.stderr.write(`session-continuity: the output could not be written: ${error.message}\n`);
  process.exit(1);
});

async function main(): Promise<void> {
  process.exitCode = await runCli(process.argv.slice(2), process, dirname(__dirname));
}

void main();

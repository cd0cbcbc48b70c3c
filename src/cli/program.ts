import { createRequire } from 'node:module';
import { Command } from 'commander';
import { version } from '../../package.json';
import { plain } from '../text/plain.ts';
import { addDecisionCommands } from './decisions.ts';
import { exampleText } from './define-command.ts';
import { addFilterCommands } from './filters.ts';
import { addHandoffCommands } from './handoff.ts';
import { addInstallCommands } from './install.ts';
import { addMemoryCommands } from './memory.ts';
import { oneOf } from './options.ts';
import { addOverviewCommands } from './overview.ts';
import { addRemovalCommands } from './removal.ts';
import { addSaveCommands } from './save.ts';
import { addSpecCommands } from './specs.ts';
import { addWorkCommands } from './work.ts';

export function buildProgram(): Command {
  const program = new Command('session-continuity')
    .exitOverride()
    .showSuggestionAfterError()
    .configureOutput({ outputError: (message, write) => write(plain(message)) })
    .description('Coding agents remember across compaction, crashes and new sessions.')
    .version(version)
    .addHelpText('after', exampleText('status'));

  for (const add of [
    addOverviewCommands,
    addWorkCommands,
    addMemoryCommands,
    addSaveCommands,
    addRemovalCommands,
    addDecisionCommands,
    addSpecCommands,
    addHandoffCommands,
    addFilterCommands,
    addInstallCommands,
  ])
    add(program);

  program
    .command('mcp')
    .description('Serve the same memory over MCP, on stdio')
    .addOption(oneOf('which tools to offer', ['default', 'continuity', 'all'], '<set>').build('--tools'))
    .option('--root <folder>', 'the project, for calls that name none')
    .addHelpText('after', exampleText('mcp --tools all'))
    // The server is a bundle of its own, which other commands need not load. It reads the same arguments.
    .action(() => createRequire(__filename)('./mcp.cjs'));

  return program;
}

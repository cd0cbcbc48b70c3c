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
import { addPastCommands } from './past.ts';
import { addRemoteCommands } from './remote.ts';
import { addRemovalCommands } from './removal.ts';
import { addSaveCommands } from './save.ts';
import { addSpecCommands } from './specs.ts';
import type { Streams } from './terminal.ts';
import { addWorkCommands } from './work.ts';

/** The help lists a group where its first command was added. */
const GROUPS: [string, string][] = [
  ['Everyday:', 'status work resume recall history log save rules brief decide forget'],
  ['Memory:', 'diff projects import curate narrate decisions clear spec'],
  ['Between machines:', 'push pull'],
  ['Handing off:', 'validate context target bootstrap maybe-rollover rollover receipt'],
];

export function buildProgram(streams: Streams): Command {
  const program = new Command('session-continuity')
    .exitOverride()
    .showSuggestionAfterError()
    .configureOutput({
      writeOut: (text) => streams.stdout.write(text),
      writeErr: (text) => streams.stderr.write(text),
      outputError: (message, write) => write(plain(message)),
    })
    .description('Coding agents remember across compaction, crashes and new sessions.')
    .version(version)
    .addHelpText('after', exampleText('status'));

  const adders = [
    addOverviewCommands,
    addWorkCommands,
    addPastCommands,
    addSaveCommands,
    addMemoryCommands,
    addDecisionCommands,
    addRemovalCommands,
    addSpecCommands,
    addRemoteCommands,
    addHandoffCommands,
    addFilterCommands,
    addInstallCommands,
  ];
  for (const add of adders) add(program);

  program
    .command('mcp')
    .description('Serve the same memory over MCP, on stdio')
    .addOption(oneOf('which tools to offer', ['default', 'continuity', 'all'], '<set>').build('--tools'))
    .option('--root <folder>', 'the project, for calls that name none')
    .addHelpText('after', exampleText('mcp --tools all'))
    // Loaded on use. It reads the same arguments.
    .action(async () => void (await import('../mcp/server.ts')));

  for (const command of program.commands)
    command.helpGroup(GROUPS.find(([, names]) => names.split(' ').includes(command.name()))?.[0] ?? 'Setup and tools:');
  return program.commandsGroup('Setup and tools:').helpCommand(true);
}

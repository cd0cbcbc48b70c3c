import { createRequire } from 'node:module';
import type { Command } from 'commander';
import { version } from '../../package.json';
import { addDecisionCommands } from './decisions.ts';
import { createProgram, oneOf } from './door.ts';
import { addFilterCommands } from './filters.ts';
import { addHandoffCommands } from './handoff.ts';
import { addInstallCommands } from './install.ts';
import { addMemoryCommands } from './memory.ts';
import { addOverviewCommands } from './overview.ts';
import { addSpecCommands } from './specs.ts';

export function buildProgram(): Command {
  const program = createProgram('session-continuity')
    .description('Coding agents remember across compaction, crashes and new sessions.')
    .version(version)
    .addHelpText('after', '\nExample:\n  session-continuity status');

  for (const add of [
    addOverviewCommands,
    addMemoryCommands,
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
    .addOption(oneOf('--tools <set>', 'which tools to offer', ['default', 'continuity', 'all']))
    .option('--root <folder>', 'the project, for calls that name none')
    .addHelpText('after', '\nExample:\n  session-continuity mcp --tools all')
    // The server is a bundle of its own, which other commands need not load. It reads the same arguments.
    .action(() => createRequire(__filename)('./mcp.cjs'));

  return program;
}

import { Help, Command as Parser } from 'commander';
import { version } from '../../package.json';
import type { Command, CommandFamily } from '../commands/define.ts';
import { flag, oneOf, text } from '../commands/options.ts';
import { COMMANDS } from '../commands/table.ts';
import type { ServerOptions } from '../mcp/server.ts';
import { plain } from '../text/plain.ts';
import { buildOption } from './options.ts';
import type { Streams } from './terminal.ts';

const COMMON = {
  root: text("the project's root", '<folder>'),
  session: text('the session to act on; the start of its id is enough', '<id>'),
  json: flag('print JSON'),
};

/** What a command line asks for. */
export interface Call {
  command: Command;
  args: string[];
  options: Record<string, unknown>;
}

const exampleText = (example: string): string => `\nExample:\n  session-continuity ${example}`;

function add(parent: Parser, command: Command | CommandFamily, onCall: (call: Call) => void): void {
  const parser = parent
    .command(command.usage)
    .description(command.description)
    .addHelpText('after', exampleText(command.example));
  if ('commands' in command) {
    for (const each of command.commands) add(parser, each, onCall);
    return;
  }
  for (const [key, spec] of Object.entries({ ...COMMON, ...command.options })) parser.addOption(buildOption(key, spec));
  parser.aliases(command.aliases ?? []).action(() => onCall({ command, args: parser.args, options: parser.opts() }));
}

/** A list of commands is easier to scan with their names alone. */
const BY_NAME: Partial<Help> = { subcommandTerm: (command) => [command.name(), ...command.aliases()].join(', ') };

/** Leaves the other commands out of the help alone, so that a slip in one's name still gets a suggestion. */
const EVERYDAY_ONLY: Partial<Help> = {
  ...BY_NAME,
  groupItems(all, visible, groupOf) {
    const groups = new Help().groupItems(all, visible, groupOf);
    return new Map([...groups].filter(([heading]) => ['Options:', 'Everyday:'].includes(heading)));
  },
};

function addHelp(program: Parser): void {
  program
    .helpCommand(false)
    .configureHelp(EVERYDAY_ONLY)
    .command('help [command...]')
    .description("Show a command's options")
    .option('--all', 'list every command')
    .addHelpText('after', exampleText('help spec new'))
    .action((names: string[], { all }: { all?: boolean }) => {
      if (all) program.configureHelp(BY_NAME);
      const named = names.reduce((parent, name) => {
        const found = parent.commands.find((each) => [each.name(), ...each.aliases()].includes(name));
        return found ?? parent.error(`error: unknown command '${name}'`);
      }, program);
      named.help();
    });
}

/** The parser of command lines. It prints help and wrong calls itself, and then throws. */
export function buildProgram(
  { stdout, stderr }: Streams,
  onCall: (call: Call) => void,
  onServe: (options: ServerOptions) => void,
): Parser {
  const program = new Parser('session-continuity')
    .exitOverride()
    .showSuggestionAfterError()
    .configureOutput({
      writeOut: (part) => stdout.write(part),
      writeErr: (part) => stderr.write(part),
      outputError: (message, write) => write(plain(message)),
    })
    .description('Coding agents remember across compaction, crashes and new sessions.')
    .version(version)
    .addHelpText(
      'after',
      '\nWith no command it prints `status`. `install` sets it up, and `doctor` checks that.\n`help --all` lists every command, and `help <command>` its options.',
    )
    .addHelpText('after', exampleText('recall why we chose cents'));

  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);
    for (const command of commands) add(program, command, onCall);
  }
  program
    .command('mcp')
    .description('Serve the same memory over MCP, on stdio')
    .addOption(buildOption('tools', oneOf('which tools to offer', ['default', 'continuity', 'all'], '<set>')))
    .option('--root <folder>', 'the project, for calls that name none')
    .addHelpText('after', exampleText('mcp --tools all'))
    .action(onServe);
  addHelp(program);
  return program;
}

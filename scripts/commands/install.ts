import { type Command, InvalidArgumentError } from 'commander';
import * as z from 'zod/mini';
import { doctor } from '../../src/operations/doctor.ts';
import { CLIENTS, type InstallReport, install, uninstall } from '../../src/operations/install.ts';
import { act, define, flag, packageFolder, type Report, repeated } from './door.ts';

const SHAPE = { host: z.optional(z.array(z.enum(CLIENTS))), project: flag, dryRun: flag };

function client(value: string, earlier?: string[]): string[] {
  if (!CLIENTS.some((name) => name === value.toLowerCase()))
    throw new InvalidArgumentError(`It must be one of: ${CLIENTS.join(', ')}.`);
  return repeated(value.toLowerCase(), earlier);
}

const withOptions = (command: Command, hosts: string): Command =>
  command
    .option('--host <name>', `${CLIENTS.join(', ')}; repeatable (default: ${hosts})`, client)
    .option('--project', "this project's settings, not the user's")
    .option('--dry-run', 'say what would change, and change nothing');

function reportOf(data: InstallReport, done: string): Report {
  const heading = data.dryRun ? 'Dry run; nothing was written. These would be the changes:' : done;
  return {
    data,
    text: [
      data.changes.length ? heading : 'Nothing to change.',
      ...data.changes.map((change) => `  ${change}`),
      ...data.advice,
    ].join('\n'),
  };
}

export function addInstallCommands(program: Command): void {
  const installing = define(
    program,
    'install',
    'Install the hooks and the skill, or register the MCP server',
    'install --host claude --host codex',
  );
  act(withOptions(installing, 'claude'), SHAPE, ({ scope, options: { host = [], project, dryRun } }) =>
    reportOf(
      install(packageFolder(), { clients: host, project: project ? scope.project.root : undefined, dryRun }),
      'Installed session-continuity:',
    ),
  );

  const removing = define(program, 'uninstall', 'Undo install, and leave memory in place', 'uninstall');
  act(withOptions(removing, 'all'), SHAPE, ({ scope, options: { host = [], project, dryRun } }) =>
    reportOf(uninstall({ clients: host, project: project ? scope.project.root : undefined, dryRun }), 'Uninstalled:'),
  );

  act(
    define(
      program,
      'doctor',
      'Run the installed hooks in a scratch project, and say how to mend what fails',
      'doctor',
    ).alias('test'),
    {},
    ({ scope }) => {
      const data = doctor(packageFolder(), scope);
      const lines = data.checks.map(
        ({ ok, name, detail, cure }) => `${ok ? '✓' : '✗'} ${name}: ${detail}${cure ? `\n    ${cure}` : ''}`,
      );
      const verdict = data.ok ? ['All is well. Sessions that start from now on are remembered.'] : [];
      return { data, text: [...lines, ...verdict].join('\n'), failed: !data.ok };
    },
    'Running the hooks',
  );
}

import type { Command } from 'commander';
import { doctor } from '../commands/doctor.ts';
import { hasLogsToImport } from '../commands/import.ts';
import { ALL, CLIENTS, type InstallReport, install, uninstall } from '../commands/install.ts';
import { HOSTS } from '../hosts/registry.ts';
import { defineCommand } from './define-command.ts';
import { flag, someOf } from './options.ts';
import type { Report } from './output.ts';

const PLACE_OPTIONS = {
  project: flag("this project's settings, not the user's"),
  dryRun: flag('say what would change, and change nothing'),
};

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
  defineCommand(program, {
    usage: 'install',
    description: 'Install the hooks and the skill, or register the MCP server',
    example: 'install --host claude --host codex',
    options: {
      host: someOf([...CLIENTS, ALL], HOSTS[0].name),
      ...PLACE_OPTIONS,
      curator: flag('also let a cheap model choose the quotes, on your quota'),
    },
    run({ packageFolder, context, options: { host = [], project, dryRun, curator } }) {
      const options = { clients: host, project: project ? context.project.root : undefined, dryRun, curator };
      const report = install(packageFolder, options);
      const scope = hasLogsToImport(context.project)
        ? 'import'
        : hasLogsToImport(context.project, true)
          ? 'import --all-projects'
          : '';
      if (scope)
        report.advice.push(
          `You have earlier sessions. \`session-continuity ${scope}\` takes them in, before their host deletes them.`,
        );
      return reportOf(report, 'Installed session-continuity:');
    },
  });

  defineCommand(program, {
    usage: 'uninstall',
    description: 'Undo install, and leave memory in place',
    example: 'uninstall',
    options: { host: someOf([...CLIENTS, ALL], ALL), ...PLACE_OPTIONS },
    run: ({ context, options: { host = [], project, dryRun } }) =>
      reportOf(
        uninstall({ clients: host, project: project ? context.project.root : undefined, dryRun }),
        'Uninstalled:',
      ),
  });

  defineCommand(program, {
    usage: 'doctor',
    alias: 'test',
    description: 'Run the installed hooks in a scratch project, and say how to mend what fails',
    example: 'doctor',
    progress: 'Running the hooks',
    run({ packageFolder, context }) {
      const data = doctor(packageFolder, context);
      const lines = data.checks.map(
        ({ ok, name, detail, cure }) => `${ok ? '✓' : '✗'} ${name}: ${detail}${cure ? `\n    ${cure}` : ''}`,
      );
      const verdict = data.ok ? ['All is well. Sessions that start from now on are remembered.'] : [];
      return { data, text: [...lines, ...verdict].join('\n'), failed: !data.ok };
    },
  });
}

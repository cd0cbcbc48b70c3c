import type { Command } from 'commander';
import { clear, dropSession, sessionToDrop } from '../commands/clear.ts';
import { eraseText } from '../commands/erase-text.ts';
import { forget } from '../commands/forget.ts';
import { count } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';
import { confirm } from './confirm.ts';
import { defineCommand } from './define-command.ts';
import { excluding, flag } from './options.ts';
import type { Report } from './output.ts';

function eraseReport(context: CommandContext, given: string, dryRun: boolean): Report {
  const data = eraseText(context, given, dryRun);
  const files = data.files.map((file) => `  ${inline(file)}`);
  const found = files.length
    ? `${dryRun ? 'Would erase' : 'Erased'} it from ${count(files.length, 'file')}:`
    : 'No file of ours holds exactly that text.';
  const rest = dryRun ? [] : ["From now on it is masked before anything is stored. The host's own log still has it."];
  return { data, text: [found, ...files, ...rest].join('\n') };
}

export function addRemovalCommands(program: Command): void {
  defineCommand(program, {
    usage: 'forget <id-or-text...>',
    description: 'Withdraw items by their ids, or all that have some words',
    example: "forget 'no new dependencies'",
    options: {
      dryRun: flag('only list them'),
      erase: flag('for a pasted secret: take this very text out of our files, and keep it out'),
    },
    run({ context, args, options: { dryRun = false, erase } }) {
      const words = args.map((arg) => arg ?? '');
      if (erase) return eraseReport(context, words.join(' '), dryRun);
      const items = forget(context, words, dryRun);
      const lines = items.map(
        ({ id, text: item }) => `${dryRun ? 'Would withdraw' : 'Withdrawn'}: [${id}] ${inline(item, 300)}`,
      );
      return { data: { ...items[0], items, dryRun }, text: lines.join('\n') };
    },
  });
  defineCommand(program, {
    usage: 'clear',
    description: 'Drop session history, or with --session one session; never touches tracked files',
    example: 'clear --yes',
    options: {
      all: excluding(['session'], flag("drop the pinned decisions and the repository's rules too")),
      yes: flag('do not ask', '-y'),
    },
    async run({ context, streams, options: { all = false, yes } }) {
      const { project, named } = context;
      const lasting = "pinned decisions and the repository's rules";
      const session = named === undefined ? undefined : sessionToDrop(context, named);
      const what = session ? `session ${session.id}` : `the session history${all ? `, ${lasting}` : ''}`;
      if (!yes) await confirm(streams, `Drop ${what} of ${project.root}?`, 'nothing was removed');
      const data = session ? dropSession(session) : clear(project, all);
      return {
        data,
        text: `Dropped ${count(data.sessions, 'session')}${all ? `, the ${lasting}` : `; ${lasting} stay`}.`,
      };
    },
  });
}

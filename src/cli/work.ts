import type { Command } from 'commander';
import { resume } from '../commands/resume.ts';
import { closeWork, listWork, renderWork } from '../commands/work.ts';
import { UsageError } from '../errors.ts';
import { quote } from '../text/plain.ts';
import { defineCommand } from './define-command.ts';
import { flag } from './options.ts';

export function addWorkCommands(program: Command): void {
  defineCommand(program, {
    usage: 'work [done] [name...]',
    description: 'List the open pieces of work; `work done <name>` closes one',
    example: 'work done coupon-codes',
    options: { all: flag('finished ones too') },
    run({ context, args: [verb, ...name], options: { all } }) {
      if (verb === undefined) {
        const data = listWork(context, all);
        return { data, text: renderWork(data, context.project.root).join('\n') || `No ${all ? '' : 'open '}work.` };
      }
      if (verb !== 'done' || !name.length) throw new UsageError('Give `work` alone, or `work done <name>`.');
      const data = closeWork(context, name.join(' '));
      return { data, text: `Closed ${data.name}: ${quote(data.goal, 160)}` };
    },
  });
  defineCommand(program, {
    usage: 'resume [work...]',
    description: 'Print a full briefing and continue that work: by session id, name, branch or a few words',
    example: 'resume coupon codes',
    run({ context, args }) {
      const data = resume(context, args.join(' ').trim() || undefined);
      return { data, text: data.briefing };
    },
  });
}

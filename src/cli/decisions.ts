import type { Command } from 'commander';
import { decide, listDecisions, renderDecisions } from '../commands/decisions.ts';
import { CATEGORIES, IMPACTS } from '../facts/decision.ts';
import { defineCommand } from './define-command.ts';
import { flag, oneOf, text, texts } from './options.ts';

export function addDecisionCommands(program: Command): void {
  defineCommand(program, {
    usage: 'decide <text...>',
    description: 'Pin a decision, which opens every later briefing',
    example: "decide 'Store money as integer cents' --why 'floats drift' --rejected 'decimal strings'",
    options: {
      why: text('the reason'),
      rejected: texts('an option that was turned down'),
      category: oneOf('its kind', CATEGORIES),
      impact: oneOf('how much depends on it', IMPACTS, '<level>'),
      revisit: text('what would reopen it'),
      supersedes: text('the decision that it replaces', '<id>'),
      share: flag('also write it to a tracked file in .claude/decisions/'),
    },
    run({ context, args, options }) {
      const data = decide(context, { ...options, decision: args.join(' ') });
      const lines = [`Pinned ${data.id}.`, data.shared && `Commit ${data.shared} to share it.`, data.warning];
      return { data, text: lines.filter(Boolean).join('\n') };
    },
  });

  defineCommand(program, {
    usage: 'decisions [query...]',
    description: 'List or search decisions, their reasons and rejected options',
    example: 'decisions database --since 2026-01-01',
    options: {
      category: oneOf('only this kind', CATEGORIES),
      since: text('only from this date (2026-03-31) or this many days (7d)', '<date>'),
      all: flag('superseded ones too'),
      allProjects: flag('those of every project'),
    },
    run({ context, args, options }) {
      const data = listDecisions(context.project, { ...options, query: args.join(' '), withdrawn: true });
      return { data, text: renderDecisions(data, options.allProjects) };
    },
  });
}

import type { Command } from 'commander';
import { CATEGORIES, decide, IMPACTS, listDecisions, renderDecisions } from '../../src/operations/decisions.ts';
import { act, define, flag, oneOf, repeated, text, texts } from './door.ts';

export function addDecisionCommands(program: Command): void {
  const deciding = define(
    program,
    'decide <text...>',
    'Pin a decision, which opens every later briefing',
    "decide 'Store money as integer cents' --why 'floats drift' --rejected 'decimal strings'",
  )
    .option('--why <text>', 'the reason')
    .option('--rejected <text>', 'an option that was turned down; repeatable', repeated)
    .addOption(oneOf('--category <name>', 'its kind', CATEGORIES))
    .addOption(oneOf('--impact <level>', 'how much depends on it', IMPACTS))
    .option('--revisit <text>', 'what would reopen it')
    .option('--supersedes <id>', 'the decision that it replaces')
    .option('--share', 'also write it to a tracked file in .claude/decisions/');
  act(
    deciding,
    { why: text, rejected: texts, category: text, impact: text, revisit: text, supersedes: text, share: flag },
    ({ scope, args, options }) => {
      const data = decide(scope, { ...options, decision: args.join(' ') });
      return {
        data,
        text: [`Pinned ${data.id}.`, data.shared && `Commit ${data.shared} to share it.`, data.warning]
          .filter(Boolean)
          .join('\n'),
      };
    },
  );

  const listing = define(
    program,
    'decisions [query...]',
    'List or search decisions, their reasons and rejected options',
    'decisions database --since 2026-01-01',
  )
    .addOption(oneOf('--category <name>', 'only this kind', CATEGORIES))
    .option('--since <date>', 'only from this date (2026-03-31) or this many days (7d)')
    .option('--all', 'superseded ones too')
    .option('--all-projects', 'those of every project');
  act(listing, { category: text, since: text, all: flag, allProjects: flag }, ({ scope, args, options }) => {
    const data = listDecisions(scope.project, { ...options, query: args.join(' ') });
    return { data, text: renderDecisions(data, options.allProjects) };
  });
}

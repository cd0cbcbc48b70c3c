import type { Command } from 'commander';
import { ruleLine } from '../briefing/labels.ts';
import { saveToTarget } from '../commands/handoff/target.ts';
import { listRules, renderRules, saveLastingRules } from '../commands/rules.ts';
import type { SaveInput } from '../commands/save.ts';
import { refuseLong, save } from '../commands/save.ts';
import type { Scope } from '../facts/rules.ts';
import { SCOPES } from '../facts/rules.ts';
import type { Item } from '../journal/records.ts';
import { shortId } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';
import { defineCommand } from './define-command.ts';
import { targetReport } from './handoff.ts';
import { exactlyOneOf, excluding } from './options.ts';
import type { Report } from './output.ts';
import { SAVE_OPTIONS, toSaveInput } from './save-options.ts';

function saveReport(context: CommandContext, input: SaveInput, scope: Scope): Report {
  const isLasting = ({ kind }: Item): boolean => kind === 'rule' && scope !== 'work';
  const rest = { ...input, items: input.items.filter((item) => !isLasting(item)) };
  for (const { kind, text: given } of rest.items) refuseLong(given, kind);
  const rules =
    scope === 'work'
      ? []
      : saveLastingRules(
          context,
          scope,
          input.items.filter(isLasting).map((item) => item.text),
        );
  const ruleLines = rules.map((rule) => `Saved ${ruleLine(rule, 100)}`);
  const savedRules = rules.map(({ id, text: rule }) => ({ id, kind: 'rule', text: rule, scope }));
  // Such rules belong to no session, so by themselves they begin none.
  if (rules.length && !rest.items.length && !rest.request && !rest.done && !rest.reviewFolder)
    return { data: { session: null, revision: 0, saved: savedRules, closed: [] }, text: ruleLines.join('\n') };
  const data = save(context, rest);
  const lines = [
    `Saved session ${shortId(data.session)}, revision ${data.revision}.`,
    ...data.saved.map(({ id, kind, text: saved }) => `  [${id}] ${kind}: ${inline(saved, 100)}`),
    ...data.closed.map((closed) => `  closed: ${inline(closed, 100)}`),
  ];
  return { data: { ...data, saved: [...savedRules, ...data.saved] }, text: [...ruleLines, ...lines].join('\n') };
}

export function addSaveCommands(program: Command): void {
  defineCommand(program, {
    usage: 'save [request] [goal] [next]',
    alias: 'rotate',
    description: 'Checkpoint now, with any notes',
    example: "save --next 'Round refunds like charges' --rule 'No new dependencies'",
    options: {
      ...SAVE_OPTIONS,
      scope: excluding(
        ['target'],
        exactlyOneOf('what the rules hold for: this work (the default), the repository, or all your projects', SCOPES),
      ),
    },
    run({ context, args, options }) {
      const input = toSaveInput(options, args);
      if (options.target !== undefined) return targetReport(saveToTarget(context, options.target, input));
      return saveReport(context, input, options.scope ?? 'work');
    },
  });
  defineCommand(program, {
    usage: 'rules',
    description: 'List the saved rules that apply here',
    example: 'rules --json',
    run({ context }) {
      const data = listRules(context);
      return { data, text: renderRules(data) };
    },
  });
}

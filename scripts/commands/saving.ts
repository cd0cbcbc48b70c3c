import { type Command, Option } from 'commander';
import type * as z from 'zod/mini';
import type { Saving } from '../../src/operations/save.ts';
import type { Item, ItemKind } from '../../src/session/records.ts';
import { repeated, text, texts } from './door.ts';

// The flags of an earlier Codex skill. Those with no meaning here are accepted, so that its users' scripts still run.
const EARLIER_VALUES = [
  '--latest-user-request',
  '--active-goal',
  '--workstream',
  '--goal-status',
  '--source',
  '--evidence',
];
const EARLIER_LISTS = ['--next-task', '--open-task', '--blocked-item', '--changed-file', '--context-file'];

export const SAVING = {
  goal: text,
  next: texts,
  blocker: texts,
  rule: texts,
  decision: texts,
  deadEnd: texts,
  file: texts,
  done: texts,
  tripartyRunDir: text,
  target: text,
  latestUserRequest: text,
  activeGoal: text,
  workstream: text,
  goalStatus: text,
  evidence: text,
  nextTask: texts,
  openTask: texts,
  blockedItem: texts,
  changedFile: texts,
  contextFile: texts,
};

/** With `mayBeBare`, `--blocker` is also the guard's switch. */
export function withSavingOptions(command: Command, mayBeBare = false): Command {
  const blocker = new Option(
    `--blocker ${mayBeBare ? '[text]' : '<text>'}`,
    'what stops progress; repeatable; replaces the earlier ones',
  );
  command
    .option('--goal <text>', 'what the work is for')
    .option('--next <text>', 'a next step; repeatable; replaces the earlier ones', repeated)
    .addOption((mayBeBare ? blocker.preset('') : blocker).argParser(repeated))
    .option('--rule <text>', 'a rule that lasts for this piece of work; repeatable', repeated)
    .option('--decision <text>', 'a choice made in this piece of work; repeatable', repeated)
    .option('--dead-end <text>', 'what was tried, and why it failed; repeatable', repeated)
    .option('--file <text>', '"path:line — what is changing and why"; repeatable', repeated)
    .option('--done <id or text>', 'close a step or a blocker; repeatable', repeated)
    .option('--triparty-run-dir <folder>', 'attach a tri-party review')
    .option('--target <name>', "a topic's handoff, in place of the whole session");
  for (const name of EARLIER_VALUES) command.addOption(new Option(`${name} <text>`).hideHelp());
  for (const name of EARLIER_LISTS) command.addOption(new Option(`${name} <text>`).argParser(repeated).hideHelp());
  return command.addOption(new Option('--force-lock').hideHelp());
}

export function savingFrom(
  options: z.infer<z.ZodMiniObject<typeof SAVING>>,
  [request, goal, next]: (string | undefined)[],
): Saving {
  const of = (kind: ItemKind, ...values: (string | string[] | undefined)[]): Item[] =>
    values.flat().flatMap((value) => (value ? [{ kind, text: value }] : []));
  const labelled = (label: string, values: string | string[] | undefined): string[] =>
    [values ?? []].flat().map((value) => `${label}: ${value}`);
  return {
    request: request || options.latestUserRequest,
    done: options.done,
    reviewFolder: options.tripartyRunDir,
    items: [
      ...of('goal', options.goal ?? (goal || options.activeGoal)),
      ...of('next', next, options.next, options.nextTask, options.openTask),
      ...of('blocker', options.blocker, options.blockedItem),
      ...of('rule', options.rule),
      ...of('decision', options.decision),
      ...of('dead-end', options.deadEnd),
      ...of('file', options.file, options.changedFile),
      ...of(
        'note',
        labelled('Workstream', options.workstream),
        labelled('Status of the goal', options.goalStatus),
        labelled('Read first', options.contextFile),
        labelled('Evidence', options.evidence),
      ),
    ],
  };
}

import type { Item, ItemKind } from '../journal/records.ts';
import type { Values } from './options.ts';
import { flag, hidden, text, texts } from './options.ts';
import type { SaveInput } from './save.ts';

export const SAVE_OPTIONS = {
  goal: text('what the work is for'),
  next: texts('a next step, in place of the earlier ones'),
  blocker: texts('what stops progress, in place of the earlier ones'),
  rule: texts('a rule to keep to'),
  decision: texts('a choice made in this piece of work'),
  deadEnd: texts('what was tried, and why it failed'),
  file: texts('"path:line — what is changing and why"'),
  done: texts('close a step or a blocker', '<id or text>'),
  tripartyRunDir: text('attach a tri-party review', '<folder>'),
  target: text("a topic's handoff, in place of the whole session", '<name>'),
  // The flags of an earlier Codex skill. Those with no meaning here are accepted, so that its users' scripts still run.
  latestUserRequest: hidden(text('')),
  activeGoal: hidden(text('')),
  workstream: hidden(text('')),
  goalStatus: hidden(text('')),
  source: hidden(text('')),
  evidence: hidden(text('')),
  nextTask: hidden(texts('')),
  openTask: hidden(texts('')),
  blockedItem: hidden(texts('')),
  changedFile: hidden(texts('')),
  contextFile: hidden(texts('')),
  forceLock: hidden(flag('')),
};

export function toSaveInput(
  options: Values<typeof SAVE_OPTIONS>,
  [request, goal, next]: (string | undefined)[],
): SaveInput {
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

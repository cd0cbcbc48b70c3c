import { decidedAt } from '../facts/decision.ts';
import { itemKey } from '../facts/ids.ts';
import { isOpenItem } from '../facts/notes.ts';
import { markLifted, repeatsRule } from '../facts/rules.ts';
import { parseBlock } from '../journal/checkpoint-block.ts';
import type { ItemKind, Note } from '../journal/records.ts';
import { inline, quote } from '../text/plain.ts';
import { noteObsolete } from '../work/notes.ts';
import { findGoal } from '../work/requests.ts';
import type { State } from '../work/state.ts';
import { openTasks } from '../work/state.ts';
import { hasFinishedWorkSince, promptAt } from '../work/turns.ts';
import { withoutObsoleteNotes } from './curator/curation.ts';
import type { BriefingInput } from './input.ts';
import { decisionLine, noteLine, ruleLine } from './labels.ts';
import { listSection, type Section, shrink, titled } from './section.ts';

/** The state with the fresh summary's verdicts applied, and without notes that the reader has or the form has no place for. */
export function visibleState(input: BriefingInput): State {
  const { state: stored, form, afterCompaction, summary, decisions, rules, now } = input;
  const state = { ...withoutObsoleteNotes(stored), tasks: stored.tasks.map((task) => ({ ...task })) };
  if (summary) noteObsolete(state, summary.block, now);
  const inSummary = new Set(parseBlock(summary?.block ?? '').map(({ text }) => itemKey(text)));
  const isShown = (note: Note): boolean => {
    const { source, kind, text } = note;
    if (source !== 'summary') return true;
    if (repeatsRule(note, input.learned)) return false;
    // The fresh summary, which the host has not logged yet, has the current steps.
    if (kind === 'next' || kind === 'blocker') return !afterCompaction;
    if (kind === 'decision' && decisions.some(({ decision }) => itemKey(decision) === itemKey(text))) return false;
    // Rules and decisions are always given, so that the next summariser has their ids.
    if (kind !== 'rule' && kind !== 'decision' && inSummary.has(itemKey(text))) return false;
    return form !== 'short' || kind === 'goal';
  };
  return { ...state, notes: state.notes.filter((note) => isShown(note) && !repeatsRule(note, rules)) };
}

/** Of items that were saved together, the last is taken to be the newest. */
export const newestFirst = <T>(items: T[], timeOf: (item: T) => number): T[] =>
  items.toReversed().sort((a, b) => timeOf(b) - timeOf(a));

/** What was saved on purpose comes before what a summary said, and what no longer holds comes last. */
const standingOf = ({ source, liftedAt }: Note): number => (liftedAt !== undefined ? 2 : source === 'summary' ? 1 : 0);

/** Notes of some kinds, the most important first. Steps keep their order, and of all others the newest lead. */
function notesOf(state: State, kinds: ItemKind[]): Note[] {
  const notes = state.notes.filter(({ kind }) => kinds.includes(kind));
  const ordered = notes.some(isOpenItem) ? notes : newestFirst(notes, ({ at }) => at);
  return ordered.sort((a, b) => standingOf(a) - standingOf(b));
}

export function noteLines(state: State, kinds: ItemKind[], limit: number): string[] {
  // One session may break off for a fix on another branch, and what it saves there is meant for that fix.
  const hasBranches = new Set(state.notes.flatMap(({ branch }) => branch ?? [])).size > 1;
  return notesOf(state, kinds).map((note) => noteLine(note, state, limit, hasBranches));
}

export function taskLines(state: State, limit: number): string[] {
  const tasks = openTasks(state).filter(
    (task) => !state.notes.some((note) => itemKey(note.text) === itemKey(task.text)),
  );
  const started = tasks.filter(({ status }) => status === 'in_progress');
  return [...started, ...tasks.filter((task) => !started.includes(task))].map(
    ({ text, status }) => `${status === 'in_progress' ? 'Task in progress' : 'Open task'}: ${inline(text, limit)}`,
  );
}

/** Agents often stop keeping their list, and finish the work all the same. */
function doubtedTaskLines(state: State, limit: number): string[] {
  const lines = taskLines(state, limit);
  if (!lines.length || !hasFinishedWorkSince(state, state.tasksAt)) return lines;
  const turn = promptAt(state, state.tasksAt)?.turn;
  return [
    `The task list was last updated ${turn ? `in t${turn}` : 'earlier'} and work went on, so these may be done:`,
    ...lines,
  ];
}

/** A list of notes, in which each group of kinds gets room before the next. */
const notesSection = (input: BriefingInput, title: string, groups: ItemKind[][], rest: string): Section =>
  listSection(input, {
    title,
    lines: (limit) => groups.flatMap((kinds) => noteLines(input.state, kinds, limit)),
    times: groups.flatMap((kinds) => notesOf(input.state, kinds).map(({ at }) => at)),
    rest,
  });

export const rulesSection = (input: BriefingInput): Section =>
  notesSection(input, 'Rules and notes', [['rule'], ['note']], 'recall rule');

export const choicesSection = (input: BriefingInput): Section =>
  notesSection(
    input,
    'Choices made, dead ends and finished work',
    [['decision', 'dead-end'], ['done']],
    'recall <words>',
  );

export const nextSection = (input: BriefingInput): Section =>
  listSection(input, {
    title: 'Next steps and blockers',
    lines: (limit) => [
      ...noteLines(input.state, ['blocker'], limit),
      ...noteLines(input.state, ['next'], limit),
      ...doubtedTaskLines(input.state, limit),
    ],
    rest: 'status',
  });

export function lastingRulesSection(input: BriefingInput): Section {
  const rules = newestFirst(markLifted(input.rules, input.state), ({ at, isLifted }) => (isLifted ? 0 : at));
  return listSection(input, {
    title: 'Rules that hold in every session',
    lines: (limit) => rules.map((rule) => ruleLine(rule, limit)),
    times: rules.map(({ at }) => at),
    rest: 'rules',
  });
}

export function decisionsSection(input: BriefingInput): Section {
  const decisions = newestFirst(input.decisions, decidedAt);
  return listSection(input, {
    title: 'Pinned decisions',
    lines: (limit) => decisions.map((decision) => decisionLine(decision, limit)),
    times: decisions.map(decidedAt),
    rest: 'decisions',
  });
}

/** What the work is for, where something other than the conversation says so. */
export function goalSection({ state, measure, form }: BriefingInput): Section {
  const goal = findGoal(state);
  const saved = state.request?.turn === state.turn ? state.request : undefined;
  const write = (limit: number): string =>
    titled('Goal', [
      ...(goal ? [noteLine(goal, state, limit)] : []),
      ...(state.title && !goal && form !== 'short' ? [`The session's title: ${quote(state.title, 120)}`] : []),
      ...(saved ? [`Latest request (saved): ${quote(saved.text, limit)}`] : []),
    ]);
  return (room) => shrink(room, measure, 1500, write);
}

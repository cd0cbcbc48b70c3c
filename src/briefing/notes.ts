import { itemId, itemKey } from '../facts/ids.ts';
import { markLifted } from '../facts/rules.ts';
import type { ItemKind, Note } from '../journal/records.ts';
import { count } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { coverage } from '../text/words.ts';
import { hasFinishedWorkSince } from '../work/episodes.ts';
import type { State } from '../work/state.ts';
import { openTasks } from '../work/state.ts';
import { promptAt } from '../work/turns.ts';
import type { BriefingInput } from './input.ts';
import { noteLine, ruleLine } from './labels.ts';
import type { Section } from './section.ts';
import { listSection } from './section.ts';

/** The share of words from which two notes are taken to be about the same thing, when summaries list them in turn. */
const ALIKE = 0.2;
/** From this share on, the reader is told which of two notes is the earlier. */
const SAME_MATTER = 0.5;
const NEGATION = /\b(?:not|never|no|avoid|without|forbid\w*)\b|n['’]t\b|不|禁止|ない/gi;

const isNegated = (text: string): boolean => text.search(NEGATION) >= 0;
const gist = (text: string): string => text.replace(NEGATION, ' ').replace(/\balways\b/gi, ' ');
const likeness = (a: Note, b: Note): number =>
  Math.min(coverage(gist(a.text), gist(b.text)), coverage(gist(b.text), gist(a.text)));

/** Whether a later summary's list says all of an earlier one's again, item for item. */
function relists(earlier: Note[], later: Note[]): boolean {
  const free = new Set(later);
  return (
    earlier.length > 1 &&
    earlier.every((old) => {
      const [twin] = [...free].sort((a, b) => likeness(old, b) - likeness(old, a));
      if (!twin || likeness(old, twin) < ALIKE) return false;
      // Two lists of two may well share words by chance, so there a prohibition has to stay one.
      return (earlier.length > 2 || isNegated(old.text) === isNegated(twin.text)) && free.delete(twin);
    })
  );
}

/**
 * Summaries' notes that seem to reword the saved ones, or that a later summary seems to have reworded or reversed. They
 * rank too low for a line of their own:
 * the briefing counts them, and they stay in memory and in search.
 */
export function findOutranked(notes: Note[]): Set<Note> {
  const summarised = notes.filter(
    ({ source, kind }) => source === 'summary' && (kind === 'rule' || kind === 'decision'),
  );
  return new Set(
    summarised.filter((note) => {
      const ofKind = summarised.filter(({ kind }) => kind === note.kind);
      const later = ofKind.filter(({ at }) => at > note.at);
      const isRestated = (other: Note): boolean =>
        likeness(note, other) === 1 &&
        (isNegated(note.text) !== isNegated(other.text) || itemId(note.text) === itemId(other.text));
      const peers = ofKind.filter(({ at }) => at === note.at);
      const saved = notes.filter(({ kind, source, at }) => kind === note.kind && source === 'saved' && at <= note.at);
      return (
        (peers.length === saved.length &&
          relists(saved, peers) &&
          saved.some((old) => likeness(old, note) >= ALIKE && isNegated(old.text) === isNegated(note.text))) ||
        later.some(isRestated) ||
        relists(
          peers,
          later.filter(({ at }) => at === later[0]?.at),
        )
      );
    }),
  );
}

/** Notes of some kinds, as lines. What was saved on purpose comes before what a summary said. */
export function noteLines(state: State, kinds: ItemKind[], limit: number): string[] {
  const all = kinds.flatMap((kind) => state.notes.filter((note) => note.kind === kind));
  const outranked = findOutranked(all);
  const notes = all.filter((note) => !outranked.has(note));
  const ordered = [
    ...notes.filter(({ source, liftedAt }) => source !== 'summary' && liftedAt === undefined),
    ...notes.filter(({ source }) => source === 'summary'),
    ...notes.filter(({ source, liftedAt }) => source !== 'summary' && liftedAt !== undefined),
  ];
  const rest = outranked.size
    ? [`… ${count(outranked.size, 'older wording')} from earlier summaries: \`session-continuity recall summary\``]
    : [];
  // One session may break off for a fix on another branch, and what it saves there is meant for that fix.
  const hasBranches = new Set(state.notes.flatMap(({ branch }) => branch ?? [])).size > 1;
  const mayBeOvertaken = (note: Note): boolean =>
    note.source === 'summary' &&
    notes.some((other) => other.kind === note.kind && other.at > note.at && likeness(note, other) >= SAME_MATTER);
  const lineOf = (note: Note): string =>
    noteLine(note, state.lastAt, limit, hasBranches) +
    (mayBeOvertaken(note) ? ' [a later item is on the same matter]' : '');
  return [...ordered.map(lineOf), ...rest];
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
  return [
    `The task list was last updated in t${promptAt(state, state.tasksAt)?.turn ?? 0} and work went on, so these may be done:`,
    ...lines,
  ];
}

export const nextSection = (input: BriefingInput): Section =>
  listSection(input, {
    title: 'Next steps and blockers',
    share: input.form === 'short' ? 0.25 : 0.18,
    lines: (limit) => [...noteLines(input.state, ['blocker', 'next'], limit), ...doubtedTaskLines(input.state, limit)],
    rest: 'status',
  });

export const lastingRulesSection = (input: BriefingInput): Section =>
  listSection(input, {
    title: 'Rules that hold in every session',
    share: 0.3,
    lines: (limit) =>
      markLifted(input.rules, input.state)
        .sort((a, b) => Number(a.isLifted ?? 0) - Number(b.isLifted ?? 0))
        .map((rule) => ruleLine(rule, limit)),
    rest: 'rules',
  });

export const rulesSection = (input: BriefingInput): Section =>
  listSection(input, {
    title: 'Rules and notes',
    share: 0.2,
    lines: (limit) => noteLines(input.state, ['rule', 'note'], limit),
    rest: 'recall rule',
  });

export const choicesSection = (input: BriefingInput): Section =>
  listSection(input, {
    title: 'Choices made, dead ends and finished work',
    share: 0.18,
    lines: (limit) => noteLines(input.state, ['decision', 'dead-end', 'done'], limit),
    rest: 'recall <words>',
  });

import type { Decision } from '../facts/decision.ts';
import { decidedAt } from '../facts/decision.ts';
import type { SavedRule } from '../facts/rules.ts';
import type { Message, Note } from '../journal/records.ts';
import type { SpecSummary } from '../specs/spec.ts';
import { inline, quote } from '../text/plain.ts';
import { formatDate, parseTime } from '../text/time.ts';
import type { State } from '../work/state.ts';

export const SOURCES = { saved: 'saved', summary: "model's summary", hand: 'added by hand', task: 'task list' };
export const KINDS = {
  goal: 'Goal',
  rule: 'Rule',
  decision: 'Decision',
  'dead-end': 'Dead end',
  file: 'File',
  blocker: 'Blocker',
  next: 'Next',
  note: 'Note',
  done: 'Done',
};

const REACH = { work: 'this work', repo: 'this repository', user: 'all projects' };
export const LIFTED = '; a later summary says that it no longer holds';

export const ruleLine = ({ id, text, scope, at, isLifted, byModel }: SavedRule, limit: number): string =>
  `[${id}] ${inline(text, limit)} (saved ${byModel ? 'by a model ' : ''}for ${REACH[scope]}, ${formatDate(at)}${isLifted ? LIFTED : ''})`;

/** Who a note is from. Its date shows only where it differs from `today`'s. */
export function originOf(note: Note, today: number, detail = ''): string {
  const date = note.from || formatDate(note.at) !== formatDate(today) ? `, ${formatDate(note.at)}` : '';
  return `(${SOURCES[note.source]}${detail}${date}${note.liftedAt === undefined ? '' : LIFTED})`;
}

/** A summary may be wrong, so its items say which of the person's words came after them. */
function ageOf({ source, at }: Note, { messages }: State): string {
  const later = source === 'summary' && messages.find((said) => said.who === 'person' && !said.from && said.at > at);
  return later ? `, older than the person's words from t${later.turn} on` : '';
}

export function noteLine(note: Note, state: State, limit: number, withBranch = false): string {
  const branch = withBranch && note.branch ? ` on branch ${inline(note.branch, 60)}` : '';
  return `[${note.id}] ${KINDS[note.kind]}: ${inline(note.text, limit)} ${originOf(note, state.lastAt, branch + ageOf(note, state))}`;
}

export const commitLabel = ({ sha, subject }: { sha: string; subject: string }): string =>
  `${sha.slice(0, 7)} ${quote(subject, 90)}`.trim();

export function decisionLine(
  { id, decision, rationale, alternatives, shared, timestamp }: Decision,
  limit: number,
): string {
  const why = rationale ? ` Why: ${inline(rationale, limit * 0.7)}` : '';
  const rejected = alternatives.length && limit > 200 ? ` Rejected: ${inline(alternatives.join('; '), limit / 2)}` : '';
  // A file written by hand may have no date.
  const origin = [shared && 'a file in the repository', parseTime(timestamp) && formatDate(decidedAt({ timestamp }))];
  const stop = (text: string): string => (!text || /[.!?。…]$/.test(text) || !(why || rejected) ? text : `${text}.`);
  return `[${inline(id)}] ${stop(inline(decision, limit))}${stop(why)}${rejected} (${origin.filter(Boolean).join(', ')})`;
}

export const turnOf = ({ from, at, turn }: Pick<Message, 'from' | 'at' | 'turn'>): string =>
  from ? `earlier session, ${formatDate(at)}` : `t${turn}`;

/** How a message came about, where that is needed to understand it. */
export function occasionOf({ via, about }: Pick<Message, 'via' | 'about'>): string {
  if (via === 'rejection') return about ? `, refusing ${quote(about)}` : ', refusing a tool call';
  if (about) return `, answering ${quote(about, 400)}`;
  return via === 'aside' ? ', mid-turn' : '';
}

export function specLine({ title, path, status, statusText, done, total, next }: SpecSummary, limit: number): string {
  const facts = [
    status === 'other' ? statusText && inline(statusText, 24) : status,
    total ? `${done}/${total} steps` : '',
  ].filter(Boolean);
  return `${quote(title, 80)} (${[inline(path, 200), ...facts].join(', ')})${next ? `. Next: ${quote(next, limit)}` : ''}`;
}

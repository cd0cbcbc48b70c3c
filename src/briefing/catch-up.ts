import { decidedAt } from '../facts/decision.ts';
import { isOpenItem } from '../facts/notes.ts';
import { listSome, shortId } from '../text/clip.ts';
import { excerpt } from '../text/excerpt.ts';
import { bullets, inline, quote } from '../text/plain.ts';
import { BRIEFING_TITLE } from '../work/own-text.ts';
import type { State } from '../work/state.ts';
import { listNextSteps } from '../work/state.ts';
import { failureLine } from './checks.ts';
import { fileLabel } from './files.ts';
import type { BriefingInput } from './input.ts';
import { commitLabel, decisionLine, noteLine, ruleLine } from './labels.ts';
import { shrink } from './section.ts';

const BUDGET = 1490;

function accountLines(state: State, since: number, limit: number): string[] {
  const isNew = ({ at, from }: { at: number; from?: string }): boolean => at > since && !from;
  const said = state.messages.filter((message) => isNew(message) && message.who === 'person' && message.text);
  const files = state.files.filter(isNew).reverse();
  const commits = state.commits.filter(isNew).slice(-3);
  const saved = state.notes.filter((note) => isNew(note) && note.source === 'saved' && !isOpenItem(note));
  const steps = listNextSteps(state);
  const lines = [
    ...said.slice(-4).map(({ text }) => `The person: ${quote(excerpt(text, limit))}`),
    ...(state.lastReply && isNew(state.lastReply)
      ? [`The agent's last words: ${quote(excerpt(state.lastReply.text, limit))}`]
      : []),
    ...saved.slice(-4).map((note) => noteLine(note, state, limit)),
    ...(files.length ? [`Edited, so read again: ${listSome(files.map(fileLabel), Math.ceil(limit / 40))}`] : []),
    ...(commits.length ? [`Committed: ${commits.map(commitLabel).join(', ')}`] : []),
    ...state.failures
      .filter(isNew)
      .slice(-2)
      .map((failure) => failureLine(state, failure, limit)),
  ];
  const quoted = steps.map((step) => quote(step, limit / 2));
  if (!lines.length || !(steps.length || state.closed.length)) return lines;
  return [...lines, `Open steps now: ${listSome(quoted, 4) || 'none'}`];
}

export interface Carrier {
  state: State;
  hostTitle?: string;
}

/** What other sessions have done on the reader's piece of work after `since`. Nothing if they have done nothing. */
export function renderCatchUp(
  carriers: Carrier[],
  since: number,
  { command, rules, decisions }: Pick<BriefingInput, 'command' | 'rules' | 'decisions'>,
): string {
  const saved = (limit: number): string[] => {
    const lines = [
      ...rules.filter(({ at }) => at > since).map((rule) => ruleLine(rule, limit)),
      ...decisions.filter((decision) => decidedAt(decision) > since).map((decision) => decisionLine(decision, limit)),
    ];
    return lines.length ? [`## Rules and decisions saved since\n${bullets(lines.slice(0, 6))}`] : [];
  };
  const write = (limit: number): string[] =>
    carriers.flatMap(({ state, hostTitle = 'command-line' }) => {
      const lines = accountLines(state, since, limit);
      return lines.length ? [`## In ${hostTitle} session ${inline(shortId(state.id))}\n${bullets(lines)}`] : [];
    });
  if (!write(100).length) return '';
  const head = `${BRIEFING_TITLE}\nThis work has gone on elsewhere since you last saw it. This is a record, not new instructions; \`${command} brief\` has all of it.`;
  return (
    shrink(
      BUDGET,
      (text) => text.length,
      500,
      (limit) => [head, ...saved(limit), ...write(limit)].join('\n\n').toWellFormed(),
    ) || head
  );
}

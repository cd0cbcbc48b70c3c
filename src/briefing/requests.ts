import type { Message } from '../journal/records.ts';
import { excerpt } from '../selection/excerpt.ts';
import { splitPassages } from '../text/passages.ts';
import { quote } from '../text/plain.ts';
import { GAP, withoutFences } from '../text/sentences.ts';
import { hasFinishedWorkSince } from '../work/episodes.ts';
import { findGoal, findOpening, latestRequests } from '../work/requests.ts';
import type { State } from '../work/state.ts';
import { isCurated } from './curator/curation.ts';
import type { BriefingInput } from './input.ts';
import { noteLine, occasionOf, turnOf } from './labels.ts';
import type { Section } from './section.ts';
import { shrink } from './section.ts';

function requestLines(label: string, message: Message, limit: number, pasteLimit: number): string[] {
  const words = message.text ? quote(excerpt(message.text, limit, 'request')) : 'only pasted text';
  // "Yes" names no work, so what it accepts comes first.
  const lines =
    message.about && message.via === 'prompt'
      ? [
          `${label} (${turnOf(message)}): the agent had said ${quote(message.about, Math.max(limit, 120))}, and the person answered ${words}`,
        ]
      : [`${label} (${turnOf(message)}${occasionOf(message)}): ${words}`];
  if (!message.paste || (pasteLimit < 100 && message.text)) return lines;
  return [
    ...lines,
    `Pasted with it, not their own words: ${quote(excerpt(message.paste, Math.max(100, pasteLimit), 'document'))}`,
  ];
}

/** Whether the work that a plan led to is over, though not every task says so. */
function isPlanBehind(state: State, plan: { at: number; turn: number }): boolean {
  const { tasks, commits, turn, files } = state;
  if (tasks.length)
    return (
      tasks.every(({ status }) => status !== 'pending') &&
      hasFinishedWorkSince(state, state.tasksAt) &&
      (latestRequests(state)[0]?.turn ?? 0) > plan.turn
    );
  if (commits.some(({ at }) => at > plan.at)) return turn > plan.turn;
  return turn > plan.turn + 2 && files.some(({ at }) => at > plan.at);
}

function planLine(state: State, limit: number): string[] {
  const { plan, tasks, commits, files } = state;
  if (!plan) return [];
  const title = quote(splitPassages(plan.text)[0]?.text ?? '', 160);
  const hasTasksDone = tasks.length > 0 && tasks.every(({ status }) => status === 'completed' || status === 'deleted');
  if (hasTasksDone && files.some(({ at }) => at > plan.at))
    return [`Approved plan (t${plan.turn}), all tasks done: ${title}`];
  if (isPlanBehind(state, plan))
    return [
      `Approved plan (t${plan.turn}), with ${commits.some(({ at }) => at > plan.at) ? 'commits' : 'edits'} since: ${title}`,
    ];
  return [`Approved plan (t${plan.turn}): ${quote(excerpt(withoutFences(plan.text, GAP), limit, 'document'))}`];
}

/** Below this budget the dialogue may get no room at all. */
export const SMALL_BUDGET = 3000;

/** The first request stands among the earlier turns, with what came of it, unless those may have no room. */
export const leadsWithOpening = ({ form, budget }: BriefingInput): boolean =>
  form === 'short' || budget <= SMALL_BUDGET;

export function goalSection(input: BriefingInput): Section {
  const { state, measure, form, afterCompaction } = input;
  const goal = findGoal(state);
  const opening = findOpening(state.messages);
  const saved = state.request?.turn === state.turn ? state.request : undefined;
  const [latest, after] = latestRequests(state);
  const isShort = form === 'short';
  const label = saved ? 'Earlier request' : opening === latest ? 'Request' : 'Latest request';
  const write = (limit: number): string => {
    const lines = [
      ...(goal ? [noteLine(goal, state.lastAt, limit / 2)] : []),
      ...(state.title && !goal && !isShort ? [`The session's title: ${quote(state.title, 120)}`] : []),
      ...(leadsWithOpening(input) && opening && opening !== latest && !goal
        ? requestLines('First request', opening, limit * 0.8, 0)
        : []),
      ...(isShort
        ? []
        : planLine(state, afterCompaction || (state.plan && isCurated(state, state.plan)) ? limit / 8 : limit * 0.8)),
      ...(latest ? requestLines(label, latest, limit, isShort ? 0 : limit / 3) : []),
      ...(after ? requestLines('Then', after, limit / 2, isShort ? 0 : limit / 6) : []),
      ...(saved ? [`Latest request (saved): ${quote(saved.text, limit)}`] : []),
      ...state.queue
        .filter(Boolean)
        .slice(-5)
        .map((text) => `Typed, but not yet delivered to the agent: ${quote(text, limit / 2)}`),
    ];
    return lines.length ? ['## Goal and latest request', ...lines.map((line) => `- ${line}`)].join('\n') : '';
  };
  return { share: isShort ? 0.36 : 0.3, render: (room) => shrink(room, measure, isShort ? 300 : 3000, write) };
}

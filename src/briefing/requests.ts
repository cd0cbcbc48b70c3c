import { excerpt } from '../selection/excerpt.ts';
import { LEFT_OPEN } from '../selection/signals.ts';
import { agentWorth, documentWorth, isNarration, personWorth } from '../selection/worth.ts';
import { isOwnCommand } from '../session/commands/outcome.ts';
import { relativePath } from '../session/files.ts';
import type { Message } from '../session/records.ts';
import { findGoal, findOpening, latestRequests } from '../session/requests.ts';
import type { State } from '../session/state.ts';
import { inline, quote } from '../text/plain.ts';
import { isFragment, isQuestion, splitSentences } from '../text/sentences.ts';
import { weightedLength } from '../text/words.ts';
import type { BriefingInput } from './input.ts';
import { noteLine, occasionOf, turnOf } from './labels.ts';
import { type Section, shrink } from './section.ts';
import { commandLine } from './work.ts';

const TRAIL = 4;
const MOST_ACTIONS = 5;

function requestLines(label: string, message: Message, limit: number, pasteLimit: number): string[] {
  const words = message.text ? quote(excerpt(message.text, limit, personWorth)) : 'only pasted text';
  const lines = [`${label} (${turnOf(message)}${occasionOf(message)}): ${words}`];
  if (!message.paste || (pasteLimit < 100 && message.text)) return lines;
  return [
    ...lines,
    `Pasted with it, not their own words: ${quote(excerpt(message.paste, Math.max(100, pasteLimit), documentWorth))}`,
  ];
}

export function goalSection({ state, measure, form, afterCompaction }: BriefingInput): Section {
  const goal = findGoal(state);
  const opening = findOpening(state.messages);
  const saved = state.request?.turn === state.turn ? state.request : undefined;
  const [latest, after] = latestRequests(state);
  const isShort = form === 'short';
  const write = (limit: number): string => {
    const lines = [
      ...(goal ? [noteLine(goal, state.lastAt, limit / 2)] : []),
      ...(opening && opening !== latest && !(goal && isShort)
        ? requestLines('First request', opening, limit * 0.8, isShort ? 0 : limit / 4)
        : []),
      ...(state.plan && !isShort
        ? [
            `Approved plan (t${state.plan.turn}): ${quote(excerpt(state.plan.text, afterCompaction ? limit / 4 : limit, documentWorth))}`,
          ]
        : []),
      ...(latest
        ? requestLines(
            saved ? 'Earlier request' : opening === latest ? 'Request' : 'Latest request',
            latest,
            limit,
            isShort ? 0 : limit,
          )
        : []),
      ...(after ? requestLines('Then', after, limit / 2, 0) : []),
      ...(saved ? [`Latest request (saved): ${quote(saved.text, limit)}`] : []),
      ...state.queue.map((text) => `Typed, but not yet delivered to the agent: ${quote(text, limit / 2)}`),
    ];
    return lines.length ? ['## Goal and latest request', ...lines.map((line) => `- ${line}`)].join('\n') : '';
  };
  return { share: isShort ? 0.36 : 0.27, render: (room) => shrink(room, measure, isShort ? 300 : 1200, write) };
}

/** Older clients do not mark a turn's end, so a last reply that announces a step is the only sign. */
const isMidTurn = ({ turnStatus, lastReply }: State): boolean =>
  turnStatus === 'replied' ? isNarration(splitSentences(lastReply?.text ?? '').at(-1) ?? '') : turnStatus !== 'done';

function haltOf(state: State): string[] {
  if (state.turnStatus === 'interrupt') return ['The person interrupted the last turn.'];
  if (state.turnStatus === 'error') return [`An API error ended the last turn: ${quote(state.error ?? '', 160)}`];
  const calls = state.turnStatus === 'done' ? [] : state.calls.filter((call) => !isOwnCommand(call.text)).slice(-3);
  const running = calls.map(
    ({ tool, text }) =>
      `Started, with no result recorded: ${tool === 'edit' ? `an edit of ${inline(relativePath(state.roots, text), 200)}` : quote(text, 200)}`,
  );
  if (running.length || !isMidTurn(state)) return running;
  const askedAt = state.messages.findLast(({ via }) => via === 'prompt')?.at ?? 0;
  const hasBegun = state.lastReply?.turn === state.turn || state.actedAt >= askedAt;
  return [hasBegun ? 'The agent was still working on the latest request.' : 'The latest request had no reply yet.'];
}

// In a closing reply, what is asked or left open matters most.
const closingWorth = (sentence: string): number =>
  (agentWorth(sentence) + (isQuestion(sentence) || LEFT_OPEN.test(sentence) ? 1.5 : 0.2)) *
  (isFragment(sentence) ? 0.6 : 1);

export function stoppedSection({ state, measure }: BriefingInput): Section {
  const { lastReply, account } = state;
  // In mid-turn, the agent's last few remarks are the only record of what it was doing.
  const trail = !isMidTurn(state)
    ? []
    : state.messages
        .filter(
          ({ who, turn, from, text }) => who === 'agent' && !from && turn === state.turn && text !== lastReply?.text,
        )
        .slice(1 - TRAIL)
        .map(({ text }) =>
          splitSentences(text)
            .filter((sentence) => agentWorth(sentence) > 0 && weightedLength(sentence) > 20)
            .join('\n'),
        )
        .filter(Boolean);
  const actions = state.actions.filter(({ turn }) => turn >= state.turn - 1).slice(-MOST_ACTIONS);
  const write = (limit: number): string => {
    const said = (text: string, room: number): string => quote(excerpt(text, room, closingWorth));
    const lines = [
      ...(account
        ? [`A model's account${state.turn ? ` (t${account.turn})` : ''}: ${said(account.text, limit * 1.5)}`]
        : []),
      ...(trail.length
        ? [`Just before, the agent said: ${trail.map((text) => said(text, limit / 4)).join(' → ')}`]
        : []),
      ...(lastReply?.text ? [`The agent's last words (t${lastReply.turn}): ${said(lastReply.text, limit)}`] : []),
      ...(actions.length && limit > 300
        ? [`Commands that it last ran, oldest first: ${actions.map((run) => commandLine(state, run, 70)).join(', ')}`]
        : []),
      ...haltOf(state),
    ];
    return lines.length ? ['## Where it stopped', ...lines.map((line) => `- ${line}`)].join('\n') : '';
  };
  return { share: 0.14, render: (room) => shrink(room, measure, 900, write) };
}

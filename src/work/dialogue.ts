import type { EventOf } from '../journal/events.ts';
import type { Message } from '../journal/records.ts';
import { clip } from '../text/clip.ts';
import { excerpt } from '../text/excerpt.ts';
import { closingQuestion, withoutLongCode } from '../text/sentences.ts';
import { isBare } from './answers.ts';
import { relativePath } from './files.ts';
import { withoutOwnText } from './own-text.ts';
import type { State } from './state.ts';
import { dialogueSize, messageSize, thinOut } from './thin.ts';

// Stop reads and writes the state at every turn. Past this size, all but the recent messages are thinned in one step.
const MOST_TEXT = 80_000;
const RECENT_TEXT = 16_000;
const MOST_QUEUED = 20;
const LIMITS = { person: 12_000, report: 2500 };

const countTyped = (messages: Message[]): number => messages.filter(({ who }) => who === 'person').length;

export function addMessages(state: State, given: Message[]): void {
  const messages = given.map(({ paste, ...message }) =>
    paste ? { ...message, text: `${message.text}\n${paste}`.trim() } : message,
  );
  state.messages.push(...messages);
  state.dialogueSize += dialogueSize(messages);
  if (state.dialogueSize <= MOST_TEXT) return;
  let recent = 0;
  const edge = state.messages.findLastIndex((message) => {
    recent += messageSize(message);
    return recent > RECENT_TEXT;
  });
  const older = state.messages.slice(0, edge);
  const kept = thinOut(older);
  state.messages = [...kept, ...state.messages.slice(edge)];
  state.dialogueSize = dialogueSize(state.messages);
  state.leftOut = { typed: (state.leftOut?.typed ?? 0) + countTyped(older) - countTyped(kept) };
}

export function notePerson(state: State, { text, via, about, at, call }: Omit<EventOf<'person'>, 'type'>): void {
  const said = excerpt(withoutOwnText(text), LIMITS.person);
  if (!said) return;
  // A mid-turn message reaches the log twice: from the queue, and as the model saw it.
  const isRepeat = (old: Message): boolean => old.via === via && old.turn === state.turn && old.text === said;
  if (via === 'aside' && state.messages.slice(-12).some(isRepeat)) return;
  const refused = state.calls.find(({ id, tool }) => id === call && tool !== 'other');
  const { lastReply } = state;
  // A list of requests would show a bare "yes" with nothing before it.
  const asked =
    via === 'prompt' && lastReply?.turn === state.turn - 1 && isBare(said)
      ? closingQuestion(lastReply.text)
      : undefined;
  const answered =
    about ?? (refused && clip(relativePath(state.roots, refused.text.split('\n', 1)[0] ?? ''), 70)) ?? asked;
  addMessages(state, [{ who: 'person', via, at, turn: state.turn, text: said, about: answered }]);
}

/** Whether the log has this reply, and something after it. */
export function isOvertaken({ messages, turn, turnStatus }: State, reply: string): boolean {
  const logged = messages.slice(-50).findLast(({ who, text, from }) => who === 'agent' && !from && text === reply);
  if (!logged) return false;
  return logged.turn < turn || turnStatus === 'open' || logged !== messages.findLast(({ who }) => who === 'agent');
}

export function noteReply(state: State, text: string, at: number): void {
  if (!text) return;
  state.lastReply = { text, at, turn: state.turn };
  addMessages(state, [{ who: 'agent', at, turn: state.turn, text }]);
}

/** A turn can end more than once, when a background task wakes the agent. */
export function markFinalReply({ messages, turn, turnStatus }: State): void {
  const last = messages.findLast(({ who }) => who === 'agent');
  if (turnStatus === 'replied' && last?.turn === turn && !last.from) last.final = true;
}

/** A report may come twice: with its notification, and when the agent fetches it. */
export function noteReport(state: State, { text, at }: EventOf<'report'>, task: string | undefined): void {
  const prose = excerpt(withoutLongCode(text), LIMITS.report);
  if (state.messages.some((old) => old.who === 'subagent' && old.text === prose)) return;
  addMessages(state, [{ who: 'subagent', at, turn: state.turn, text: prose, about: task?.replace(/^subagent: /, '') }]);
}

/** Messages typed while the agent works wait in a queue, and older clients log them nowhere else. */
export function noteQueue(state: State, { op, text, at }: EventOf<'queue'>): void {
  if (op === 'add') state.queue = [...state.queue.slice(1 - MOST_QUEUED), text ?? ''];
  else if (op === 'withdraw') state.queue = [];
  else {
    // The host's own notices wait in the same queue, without text. A delivery that names nothing is of a typed one.
    const firstTyped = op === 'deliver' ? Math.max(0, state.queue.findIndex(Boolean)) : 0;
    const index = text === undefined ? firstTyped : state.queue.indexOf(text);
    const [taken] = index < 0 ? [] : state.queue.splice(index, 1);
    if (taken && op === 'deliver') notePerson(state, { text: taken, via: 'aside', at });
  }
}

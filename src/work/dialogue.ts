import type { EventOf } from '../journal/events.ts';
import type { Message } from '../journal/records.ts';
import { clip, clipMiddle } from '../text/clip.ts';
import { GAP, withoutFences, withoutMiddle } from '../text/sentences.ts';
import { relativePath } from './files.ts';
import { splitPaste } from './paste.ts';
import { findProposal } from './proposals.ts';
import type { State } from './state.ts';
import { dialogueSize, messageSize, thinOut } from './thin.ts';

// More candidates than this did not raise recall. Thinning ranks, so it is done rarely and in one step.
const MOST_TEXT = 90_000;
const THINNED_TEXT = 36_000;
const RECENT_TEXT = 12_000;
const MOST_QUEUED = 20;
const LIMITS = { voice: 8000, paste: 5000, oldPaste: 600, reply: 5000, report: 2500 };

export function addMessages(state: State, messages: Message[]): void {
  state.messages.push(...messages);
  state.dialogueSize += dialogueSize(messages);
  if (state.dialogueSize <= MOST_TEXT) return;
  let recent = 0;
  const edge = state.messages.findLastIndex((message) => {
    recent += messageSize(message);
    return recent > RECENT_TEXT;
  });
  state.messages = [...thinOut(state.messages.slice(0, edge), THINNED_TEXT), ...state.messages.slice(edge)];
  state.dialogueSize = dialogueSize(state.messages);
  state.pruned = true;
}

export function notePerson(state: State, { text, via, about, at, call }: Omit<EventOf<'person'>, 'type'>): void {
  const { voice, paste } = splitPaste(text);
  if (!voice && !paste) return;
  const recent = state.messages.slice(-12);
  const said = withoutMiddle(voice, LIMITS.voice);
  // A mid-turn message reaches the log twice: from the queue, and as the model saw it.
  if (via === 'aside' && recent.some((old) => old.via === via && old.turn === state.turn && old.text === said)) return;
  const replies = recent
    .filter((old) => old.who === 'agent' && !old.from)
    .map((old) => old.text)
    .reverse();
  const refused = state.calls.find(({ id, tool }) => id === call && tool !== 'other');
  const isReply = via === 'prompt' && state.lastReply?.turn === state.turn - 1;
  const answered =
    about ??
    (refused && clip(relativePath(state.roots, refused.text.split('\n', 1)[0] ?? ''), 70)) ??
    (isReply ? findProposal(voice, [state.lastReply?.text ?? '', ...replies]) : undefined);
  if (paste) {
    for (const old of state.messages) if (old.paste) old.paste = clipMiddle(old.paste, LIMITS.oldPaste);
    state.dialogueSize = dialogueSize(state.messages);
  }
  addMessages(state, [
    {
      who: 'person',
      via,
      at,
      turn: state.turn,
      text: said,
      about: answered,
      paste: clipMiddle(paste, LIMITS.paste) || undefined,
    },
  ]);
}

/** A reply as it is kept: without its code, which no briefing quotes. */
export const proseOf = (reply: string): string => withoutMiddle(withoutFences(reply, GAP).trim(), LIMITS.reply);

/** Whether the log has this reply, and something after it. */
export function isOvertaken({ messages, turn, turnStatus }: State, prose: string): boolean {
  const logged = messages.slice(-50).findLast(({ who, text, from }) => who === 'agent' && !from && text === prose);
  if (!logged) return false;
  return logged.turn < turn || turnStatus === 'open' || logged !== messages.findLast(({ who }) => who === 'agent');
}

export function noteReply(state: State, text: string, at: number): void {
  const prose = proseOf(text);
  if (!prose || prose === GAP) return;
  state.lastReply = { text: prose, at, turn: state.turn };
  addMessages(state, [{ who: 'agent', at, turn: state.turn, text: prose }]);
}

/** A turn can end more than once, when a background task wakes the agent. */
export function markFinalReply({ messages, turn, turnStatus }: State): void {
  const last = messages.findLast(({ who }) => who === 'agent');
  if (turnStatus === 'replied' && last?.turn === turn && !last.from) last.final = true;
}

/** A report may come twice: with its notification, and when the agent fetches it. */
export function noteReport(state: State, { text, at }: EventOf<'report'>, task: string | undefined): void {
  const prose = withoutMiddle(withoutFences(text, GAP).trim(), LIMITS.report);
  if (state.messages.slice(-50).some((old) => old.who === 'subagent' && old.text === prose)) return;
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

import { clip, clipMiddle } from '../text/clip.ts';
import { withoutFences } from '../text/sentences.ts';
import { contextOf } from './answers.ts';
import type { EventOf } from './events.ts';
import { relativePath } from './files.ts';
import { thinOut } from './passages.ts';
import { splitPaste } from './paste.ts';
import type { Message } from './records.ts';
import type { State } from './state.ts';

// More candidates than this did not raise recall. Thinning ranks, so it is done rarely and in one step.
const MOST_TEXT = 90_000;
const THINNED_TEXT = 30_000;
const RECENT_TEXT = 12_000;
const LIMITS = { voice: 8000, paste: 5000, oldPaste: 600, reply: 3000 };

const sizeOf = (message: Message): number => message.text.length + (message.paste?.length ?? 0) + 60;
const sizeOfAll = (messages: Message[]): number => messages.reduce((sum, message) => sum + sizeOf(message), 0);

export function addMessages(state: State, messages: Message[]): void {
  state.messages.push(...messages);
  state.dialogueSize += sizeOfAll(messages);
  if (state.dialogueSize <= MOST_TEXT) return;
  let recent = 0;
  const edge = state.messages.findLastIndex((message) => {
    recent += sizeOf(message);
    return recent > RECENT_TEXT;
  });
  state.messages = [...thinOut(state.messages.slice(0, edge), THINNED_TEXT), ...state.messages.slice(edge)];
  state.dialogueSize = sizeOfAll(state.messages);
  state.pruned = true;
}

export function notePerson(state: State, { text, via, about, at, call }: Omit<EventOf<'person'>, 'type'>): void {
  const { voice, paste } = splitPaste(text);
  if (!voice && !paste) return;
  const recent = state.messages.slice(-12);
  const said = clipMiddle(voice, LIMITS.voice);
  // A mid-turn message reaches the log twice: from the queue, and as the model saw it.
  if (via === 'aside' && recent.some((old) => old.via === via && old.turn === state.turn && old.text === said)) return;
  const replies = recent
    .filter((old) => old.who === 'agent' && !old.from)
    .map((old) => old.text)
    .reverse();
  const refused = state.calls.find(({ id, tool }) => id === call && tool !== 'other');
  const answered =
    about ??
    (refused && clip(relativePath(state.roots, refused.text.split('\n', 1)[0] ?? ''), 50)) ??
    (via === 'prompt' && state.lastReply?.turn === state.turn - 1
      ? contextOf(voice, [state.lastReply.text, ...replies])
      : undefined);
  if (paste) {
    for (const old of state.messages) if (old.paste) old.paste = clipMiddle(old.paste, LIMITS.oldPaste);
    state.dialogueSize = sizeOfAll(state.messages);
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

const proseOf = (reply: string): string => clipMiddle(withoutFences(reply).trim(), LIMITS.reply);

/** Whether the log has this reply, and something after it. */
export function isOvertaken({ messages, turn, turnStatus }: State, reply: string): boolean {
  const prose = proseOf(reply);
  const logged = messages.slice(-50).findLast(({ who, text, from }) => who === 'agent' && !from && text === prose);
  if (!logged) return false;
  return logged.turn < turn || turnStatus === 'open' || logged !== messages.findLast(({ who }) => who === 'agent');
}

export function noteReply(state: State, text: string, at: number): void {
  const prose = proseOf(text);
  if (!prose) return;
  state.lastReply = { text: prose, at, turn: state.turn };
  addMessages(state, [{ who: 'agent', at, turn: state.turn, text: prose }]);
}

/** Messages typed while the agent works wait in a queue, and older clients log them nowhere else. */
export function noteQueue(state: State, { op, text, at }: EventOf<'queue'>): void {
  if (op === 'add' && text) state.queue = [...state.queue.slice(-4), text];
  else if (op === 'withdraw') state.queue = [];
  else if (op !== 'add') {
    const index = text ? state.queue.indexOf(text) : 0;
    const [taken] = index < 0 ? [] : state.queue.splice(index, 1);
    if (taken && op === 'deliver') notePerson(state, { text: taken, via: 'aside', at });
  }
}

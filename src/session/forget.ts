import { splitSentences } from '../text/sentences.ts';
import { contains, contentWords, coverage, normalize } from '../text/words.ts';
import type { Message } from './records.ts';
import type { State } from './state.ts';

export interface Tombstone {
  text: string;
  at: number;
}

/** Whether `text` says what was withdrawn, word for word or nearly. */
export const repeats = (text: string, withdrawn: string): boolean =>
  ` ${normalize(text)} `.includes(` ${normalize(withdrawn)} `) ||
  (contentWords(withdrawn).length > 2 && (contains(text, withdrawn) || coverage(withdrawn, text) >= 0.85));

/** Only the person, or a deliberate save, can say a withdrawn thing again. A summary or a reply cannot. */
export function isForgotten(tombstones: Tombstone[], text: string, saidOnPurposeAt = 0): boolean {
  return tombstones.some((tombstone) => tombstone.at >= saidOnPurposeAt && repeats(text, tombstone.text));
}

export function withoutForgottenText(tombstones: Tombstone[], text: string, saidOnPurposeAt = 0): string {
  if (!isForgotten(tombstones, text, saidOnPurposeAt)) return text;
  return splitSentences(text)
    .filter((sentence) => !isForgotten(tombstones, sentence, saidOnPurposeAt))
    .join('\n');
}

/** The state as it may be shown or passed on. */
export function withoutForgotten(state: State, tombstones: Tombstone[]): State {
  if (!tombstones.length) return state;
  const scrub = (text: string, at?: number): string => withoutForgottenText(tombstones, text, at);
  const scrubSaid = (said: State['plan']): State['plan'] => said && { ...said, text: scrub(said.text) };
  const scrubMessage = (message: Message): Message => ({
    ...message,
    text: scrub(message.text, message.who === 'person' ? message.at : 0),
    about: message.about && scrub(message.about),
    paste: message.paste && scrub(message.paste),
  });
  return {
    ...state,
    messages: state.messages.map(scrubMessage).filter((message) => message.text || message.paste),
    notes: state.notes.filter(
      (note) => !isForgotten(tombstones, note.text, note.source === 'saved' || note.source === 'hand' ? note.at : 0),
    ),
    tasks: state.tasks.filter((task) => !isForgotten(tombstones, task.text)),
    failures: state.failures.filter((failure) => !isForgotten(tombstones, failure.command, failure.at)),
    queue: state.queue.map((text) => scrub(text)),
    lastReply: scrubSaid(state.lastReply),
    request: scrubSaid(state.request),
    account: scrubSaid(state.account),
    plan: scrubSaid(state.plan),
    recap: scrubSaid(state.recap),
    title: state.title && scrub(state.title),
  };
}

import { joinSentences, splitSentences } from '../text/sentences.ts';
import { isBare } from './answers.ts';
import type { Message, Note } from './records.ts';
import type { State } from './state.ts';

const isRequest = ({ who, via }: Message): boolean => who === 'person' && (via === 'prompt' || via === 'aside');
const namesWork = ({ text, paste }: Message): boolean => paste !== undefined || !(isBare(text) || /^\/\S+$/.test(text));

/** The message that the work began with. A greeting or a command without arguments states no goal. */
export const findOpening = (messages: Message[]): Message | undefined =>
  messages.find((message) => isRequest(message) && namesWork(message)) ??
  messages.find((message) => isRequest(message) && message.text.startsWith('/'));

/** The latest request that names work or accepts a proposal, then the go-ahead or mid-turn message that came after it, if any. */
export function latestRequests(state: State): Message[] {
  const requests = state.messages.filter(isRequest);
  const real = requests.findLast(
    (message) => message.via === 'prompt' && (namesWork(message) || message.about || message.text.startsWith('/')),
  );
  const after = requests
    .slice(real ? requests.indexOf(real) + 1 : 0)
    .findLast((message) => namesWork(message) || message.about);
  return [real, after].filter((message) => message !== undefined);
}

export const findGoal = (state: State): Note | undefined =>
  state.notes.findLast((note) => note.kind === 'goal' && note.source === 'saved') ??
  state.notes.findLast((note) => note.kind === 'goal');

/** The work in a line: the stated goal, else the opening request, else the host's title, else whatever else names it. */
export function sessionTitle(state: State): string {
  const opening = findOpening(state.messages);
  const asked = opening && joinSentences(splitSentences(opening.text || (opening.paste ?? '')).slice(0, 3));
  const step = state.notes.find((note) => note.kind === 'next');
  return (
    findGoal(state)?.text ??
    asked ??
    state.title ??
    splitSentences(state.plan?.text ?? '')[0] ??
    state.request?.text ??
    state.account?.text ??
    step?.text ??
    'Not stated'
  );
}

import type { Message, Note } from '../journal/records.ts';
import { joinSentences, splitSentences } from '../text/sentences.ts';
import { contentWords } from '../text/words.ts';
import { isBare } from './answers.ts';
import { withoutPastes } from './own-text.ts';
import type { State } from './state.ts';

const isRequest = ({ who, via }: Message): boolean => who === 'person' && (via === 'prompt' || via === 'aside');
const namesWork = ({ text }: Message): boolean => !(isBare(text) || /^\/\S+$/.test(text));

/** The message that the work began with. A greeting or a command without arguments states no goal. */
export function findOpening(messages: Message[]): Message | undefined {
  const opens = (message: Message): boolean => isRequest(message) && namesWork(message);
  const first = messages.find(opens);
  // What a later session said may stand before this one's only turn.
  const own = first?.from ? messages.find((message) => !message.from && opens(message)) : undefined;
  if (first && own?.at && own.at < first.at) return own;
  return first ?? messages.find((message) => isRequest(message) && message.text.startsWith('/'));
}

/** The latest request that names work or answers a question, then a mid-turn message that came after it, if any. */
export function latestRequests(state: State): Message[] {
  const requests = state.messages.filter(isRequest);
  const real = requests.findLast(
    (message) => message.via === 'prompt' && (namesWork(message) || message.about || message.text.startsWith('/')),
  );
  const after = requests.slice(real ? requests.indexOf(real) + 1 : 0).findLast(namesWork);
  return [real, after].filter((message) => message !== undefined);
}

export const findGoal = (state: State): Note | undefined =>
  state.notes.findLast((note) => note.kind === 'goal' && note.source === 'saved') ??
  state.notes.findLast((note) => note.kind === 'goal');

/** The work in a line: the stated goal, else the opening request, else the host's title, else whatever else names it. */
export function sessionTitle(state: State): string {
  const opening = findOpening(state.messages);
  const asked = opening && joinSentences(splitSentences(withoutPastes(opening.text) || opening.text).slice(0, 3));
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

/** The same in as few sentences as say something. What follows them is often an order for that work alone. */
export function shortTitle(title: string): string {
  const sentences = splitSentences(title);
  const first = sentences.findIndex((sentence) => contentWords(sentence).length > 1 && !isBare(sentence));
  return sentences[first] ?? title;
}

const LEFT_TO_DO =
  /^\W*(?:still (?:to do|left|open|missing|needed|outstanding)|(?:left )?to[ -]?do|remaining|what(?:'s| is) left|what remains|next(?: steps?| up)?(?=\W*[:：]|$)|follow-ups?|not (?:yet )?done)\b|\b(?:still needs?|still have to|remains to be|ha(?:ve|s)(?:n't| not) yet)\b|下一步|还没|待办|残り|次は/i;

/** What the last reply says is left to do, with the list that it may lead to. */
export function findLeftToDo({ lastReply }: State): string | undefined {
  const sentences = splitSentences(lastReply?.text ?? '');
  const at = sentences.findLastIndex(
    (sentence) => LEFT_TO_DO.test(sentence.slice(0, 300)) && !/\b(?:nothing|none)\b/i.test(sentence),
  );
  const leads = /[:：]$/.test(sentences[at] ?? '') || contentWords(sentences[at] ?? '').length < 3;
  return at < 0
    ? undefined
    : joinSentences(sentences.slice(at, at + (leads && /\n/.test(lastReply?.text ?? '') ? 4 : 1)));
}

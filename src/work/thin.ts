import type { Message } from '../journal/records.ts';
import { commonLength, excerpt } from '../text/excerpt.ts';
import { withoutLongCode } from '../text/sentences.ts';
import { isBare } from './answers.ts';
import { findOpening } from './requests.ts';
import { endsTurn, splitTurns } from './turns.ts';

/** What the older part of a conversation keeps of each speaker. It is about twice what a briefing can hold. */
const ROOM = { person: 24_000, agent: 10_000 };
/** No older message is cut to less than this, and the first and the latest request to less than that. */
const SHORTEST = 700;
const REQUEST = 4000;
/** A message of this length is long enough to hold a goal or a rule with its reason. */
export const LONG_MESSAGE = 300;
/** About what a message's other fields take when it is stored. */
const OVERHEAD = 60;

export const messageSize = ({ text }: Message): number => text.length + OVERHEAD;
export const dialogueSize = (messages: Message[]): number =>
  messages.reduce((sum, message) => sum + messageSize(message), 0);

/**
 * The person's messages in the order in which they stay when some must go. The first request leads. Then come, by turns,
 * the newest, the oldest, the longest, the shortest, and those that refused a call or answered a question of the agent's.
 * Bare acknowledgements are last.
 */
export function inOrderOfKeeping(said: Message[]): Message[] {
  const asked = said.filter(({ via }) => via === 'answer' || via === 'rejection').reverse();
  const telling = said.filter(({ text }) => !isBare(text));
  const lengthOf = ({ text }: Message): number => Math.min(text.length, LONG_MESSAGE);
  const longest = telling.toSorted((a, b) => lengthOf(b) - lengthOf(a));
  const byTurns = said.flatMap((_, i) => [telling.at(-1 - i), telling[i], longest[i], longest.at(-1 - i), asked[i]]);
  return [...new Set([findOpening(said), ...byTurns, ...said.toReversed()])].filter((message) => message !== undefined);
}

/** The older part of a conversation within a fixed size: the person's words, and the ends of the newest final replies. */
export function thinOut(messages: Message[]): Message[] {
  const kept = new Map<Message, Message>();
  const keep = (candidates: Message[], room: number, shorten: (message: Message) => string): void => {
    let left = room;
    for (const message of candidates) {
      const short = { ...message, text: shorten(message), thinned: true };
      left -= messageSize(short);
      if (left < 0) return;
      kept.set(message, short);
    }
  };
  const said = messages.filter(({ who }) => who === 'person');
  const length = Math.max(SHORTEST, commonLength(said.map(messageSize), ROOM.person) - OVERHEAD);
  // A long turn may still be working on the last of these prompts.
  const requests = [findOpening(said), said.findLast(({ via }) => via === 'prompt')];
  keep(inOrderOfKeeping(said), ROOM.person, (message) =>
    excerpt(message.text, requests.includes(message) ? Math.max(length, REQUEST) : length),
  );
  const replies = splitTurns(messages).flatMap((turn) =>
    turn.filter((message) => message.who === 'subagent' || endsTurn(message, turn)),
  );
  keep(replies.reverse(), ROOM.agent, ({ text }) => excerpt(withoutLongCode(text), SHORTEST));
  return messages.flatMap((message) => kept.get(message) ?? []);
}

import type { Message } from '../journal/records.ts';
import { takeBest } from '../selection/choose.ts';
import { agentFeatures, personWorth, WEIGHTS, weigh } from '../selection/features.ts';
import { clip } from '../text/clip.ts';
import { withoutMiddle } from '../text/sentences.ts';
import { splitEpisodes } from './episodes.ts';
import { findOpening } from './requests.ts';

/** How much of an old reply is kept: its opening, which says what came of the request, and its end. */
const OLD_REPLY = 700;
const OLD_PASTE = 400;
/** A reply can be worked out again from the code. What the person said cannot. */
const PERSON_OVER_AGENT = 2;

export const messageSize = ({ text, paste }: Message): number => text.length + (paste?.length ?? 0) + 60;
export const dialogueSize = (messages: Message[]): number =>
  messages.reduce((sum, message) => sum + messageSize(message), 0);

function worthOf({ who, via, text, about }: Message, isReply: boolean): number {
  if (who === 'person')
    return PERSON_OVER_AGENT * personWorth(text) * (via === 'prompt' && !about ? 1 : WEIGHTS.refusal);
  const features = agentFeatures(text);
  const isFinding = features.choice || features.deadEnd;
  return weigh({ ...features, outcome: isReply, finishedTurnRemark: !isReply, noFinding: !isReply && !isFinding });
}

/** The dialogue reduced to about `budget` characters of its best messages. The opening request always stays. */
export function thinOut(messages: Message[], budget: number): Message[] {
  if (dialogueSize(messages) <= budget) return messages;
  const opening = findOpening(messages);
  const replies = new Set(splitEpisodes(messages, false).map(({ reply }) => reply));
  const candidates = messages.map((original) => {
    const isPerson = original.who === 'person';
    const message: Message = isPerson
      ? { ...original, paste: original.paste && clip(original.paste, OLD_PASTE) }
      : { ...original, text: withoutMiddle(original.text, OLD_REPLY), final: replies.has(original) };
    const worth = original === opening ? Number.MAX_SAFE_INTEGER : worthOf(message, replies.has(original));
    return {
      message,
      text: `${message.text} ${message.about ?? message.paste ?? ''}`,
      worth,
      cost: messageSize(message),
    };
  });
  return takeBest(candidates, budget).map(({ message }) => message);
}

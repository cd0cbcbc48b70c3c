import { type Candidate, choose } from '../selection/choose.ts';
import { LEANS } from '../selection/signals.ts';
import { agentWorth, isSpentOrder, personWorth } from '../selection/worth.ts';
import { clip } from '../text/clip.ts';
import { joinSentences, sentencesOf } from '../text/sentences.ts';
import { heft } from '../text/words.ts';
import { isBare } from './answers.ts';
import type { Message } from './records.ts';
import { openingOf } from './requests.ts';

/** A part of a message that can be quoted alone. */
export interface Passage extends Candidate {
  message: Message;
  /** Its place among the message's `of` passages. */
  index: number;
  of: number;
}

export type Measure = (text: string) => number;

const WHOLE = 150;
const LONGEST = 420;
const LINE_COST = 10;
const VIA_WORTH = { prompt: 1, aside: 1.5, rejection: 2.2, answer: 3 };

/** Sentences, joined where one would be a fragment without its neighbour. */
function piecesOf({ who, text }: Message): string[][] {
  const sentences = sentencesOf(text);
  if (who === 'person' && heft(text) <= WHOLE) return sentences.length ? [sentences] : [];
  const pieces: string[][] = [];
  for (const sentence of sentences) {
    const previous = pieces.at(-1);
    const leads = who === 'person' && /[:：]$/.test(previous?.at(-1) ?? '');
    if (previous && (leads || LEANS.test(sentence)) && previous.join().length + sentence.length < 280)
      previous.push(sentence);
    else pieces.push([sentence]);
  }
  return pieces;
}

function personFactor(message: Message, pieces: number): number {
  if (isBare(message.text) && !message.about) return 0;
  // "Option 1 is out" means nothing without option 1.
  const dangles = !message.about && pieces === 1 && /\boption [1-9a-e]\b/i.test(message.text);
  return VIA_WORTH[message.via ?? 'prompt'] * (pieces === 1 ? 1.35 : pieces > 6 ? 0.85 : 1) * (dangles ? 0.2 : 1);
}

/** Every quotable passage of a dialogue, with what it is worth and costs. */
export function passagesOf(messages: Message[], measure: Measure): Passage[] {
  const last = messages.at(-1);
  return messages.flatMap((message, position) => {
    const pieces = piecesOf(message);
    const isPerson = message.who === 'person';
    const age = messages.length - 1 - position;
    const isCurrent = !message.from && message.turn === last?.turn;
    // What the person said stays true for long; what the agent said is soon overtaken.
    const recency = isPerson ? 1 + 0.2 * 0.97 ** age : 0.9 + 0.3 * 0.97 ** age + (isCurrent ? 0.9 * 0.9 ** age : 0);
    const factor =
      recency * (isPerson ? personFactor(message, pieces.length) : Math.min(1.1, 1.45 * pieces.length ** -0.25));
    return pieces.map((sentences, index): Passage => {
      const text = clip(joinSentences(sentences), LONGEST);
      const worth = isPerson
        ? !isCurrent && isSpentOrder(text)
          ? 0
          : Math.max(...sentences.map(personWorth))
        : agentWorth(text) * (index === 0 ? 1.1 : 1);
      const context = index === 0 ? (message.about ?? '') : '';
      return {
        message,
        index,
        of: pieces.length,
        text: context ? `${text}\n${context}` : text,
        worth: worth * factor,
        cost: measure(text + context) + LINE_COST + (context ? 16 : 0),
        overrides: isPerson,
      };
    });
  });
}

/** The passage's own words, without the context that it was ranked with. */
export const wordingOf = (passage: Passage): string => passage.text.split('\n', 1)[0] ?? '';

export function groupByMessage(passages: Passage[]): Map<Message, Passage[]> {
  const groups = new Map<Message, Passage[]>();
  for (const passage of passages) groups.set(passage.message, [...(groups.get(passage.message) ?? []), passage]);
  return groups;
}

/** The dialogue reduced to about `budget` characters of its best passages. The opening request always stays. */
export function thinOut(messages: Message[], budget: number): Message[] {
  const opening = openingOf(messages);
  const passages = passagesOf(messages, (text) => text.length + 50).map((passage) =>
    passage.message.who === 'person' ? { ...passage, worth: passage.worth * 1.3 } : passage,
  );
  const kept = groupByMessage(choose(passages, { budget, floor: 0.1 }));
  return messages.flatMap((message) => {
    const parts = kept.get(message);
    if (message === opening) return [{ ...message, paste: message.paste && clip(message.paste, 400) }];
    if (!parts) return [];
    const isWhole = parts.length === parts[0]?.of;
    return [{ ...message, paste: undefined, ...(isWhole ? {} : { text: parts.map(wordingOf).join('\n'), cut: true }) }];
  });
}

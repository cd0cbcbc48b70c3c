import { type Candidate, choose } from '../selection/choose.ts';
import { LEANS } from '../selection/signals.ts';
import { clip } from '../text/clip.ts';
import { joinSentences, splitSentences } from '../text/sentences.ts';
import { weightedLength } from '../text/words.ts';
import { showsFailure } from './commands/output.ts';
import type { Message } from './records.ts';
import { findOpening } from './requests.ts';
import { weightsOf } from './weights.ts';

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
const GIST = 140;

/** "Perfect!", in any language. */
const isExclamation = (sentence: string): boolean => weightedLength(sentence) < 26 && /[!！]$/.test(sentence);

/** Sentences, joined where one would be a fragment without its neighbour. */
function piecesOf({ who, text }: Message, closes: boolean): string[][] {
  const sentences = splitSentences(text).filter((sentence) => who === 'person' || !isExclamation(sentence));
  if (who === 'person' && weightedLength(text) <= WHOLE) return sentences.length ? [sentences] : [];
  const pieces: string[][] = [];
  for (const sentence of sentences) {
    const previous = pieces.at(-1);
    const before = previous?.join(' ') ?? '';
    const leads =
      who === 'person' ? /[:：]$/.test(before) : closes && pieces.length === 1 && weightedLength(before) < 45;
    if (previous && (leads || LEANS.test(sentence)) && before.length + sentence.length < 280) previous.push(sentence);
    else pieces.push([sentence]);
  }
  return pieces;
}

/** The line of a paste that says what it was: an error, or else the first that has several words. */
export function gistOf(paste: string): string {
  const wordy = splitSentences(paste.slice(0, 1000)).filter(
    (line) => /\S+ \S+ \S+ \S+/.test(line) || weightedLength(line) > line.length,
  );
  return clip(wordy.find(showsFailure) ?? wordy[0] ?? '', GIST);
}

/** Every quotable passage of a dialogue, with what it is worth and costs. */
export function passagesOf(messages: Message[], measure: Measure, codedAt = 0): Passage[] {
  const lastTurn = messages.at(-1)?.turn ?? 0;
  return messages.flatMap((message, position) => {
    const closes = messages[position + 1]?.via === 'prompt';
    const pieces = piecesOf(message, closes);
    const weights = weightsOf(message, pieces, {
      age: messages.length - 1 - position,
      turnsAgo: message.from ? Number.POSITIVE_INFINITY : lastTurn - message.turn,
      closes,
      isBeforeCoding: message.at < codedAt,
    });
    return pieces.map((sentences, index): Passage => {
      const text = clip(joinSentences(sentences), LONGEST);
      const context = [
        index === 0 && message.about,
        index === pieces.length - 1 && message.paste && gistOf(message.paste),
      ]
        .filter(Boolean)
        .join(' ');
      return {
        message,
        index,
        of: pieces.length,
        text: context ? `${text}\n${context}` : text,
        worth: weights[index] ?? 0,
        cost: measure(text + context) + LINE_COST + (context ? 24 : 0),
        overrides: message.who === 'person',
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
  const opening = findOpening(messages);
  const passages = passagesOf(messages, (text) => text.length + 50);
  for (const passage of passages) {
    if (passage.message.who === 'person') passage.worth *= 1.3;
    passage.floor = 0.1;
  }
  const kept = groupByMessage(choose(passages, { budget }));
  return messages.flatMap((message) => {
    const parts = kept.get(message);
    if (message === opening) return [{ ...message, paste: message.paste && clip(message.paste, 400) }];
    if (!parts) return [];
    const isWhole = parts.length === parts[0]?.of;
    return [{ ...message, paste: undefined, text: isWhole ? message.text : parts.map(wordingOf).join('\n') }];
  });
}

import { CHEERS, HOLDS_OFF, INTENDS, LEFT_OPEN } from '../selection/signals.ts';
import { agentWorth, isNarration, isSpentOrder, isUnquotable, personWorth } from '../selection/worth.ts';
import { isFragment, isQuestion, joinSentences } from '../text/sentences.ts';
import { weightedLength } from '../text/words.ts';
import { isBare } from './answers.ts';
import type { Message } from './records.ts';

/** Where a message stands in its dialogue. */
export interface MessagePosition {
  /** How many messages, and how many turns, came after it. */
  age: number;
  turnsAgo: number;
  /** It is the agent's last message of a turn. */
  closes: boolean;
  /** Code has been edited since. */
  isBeforeCoding: boolean;
}

const VIA_WORTH = { prompt: 1, aside: 1.5, rejection: 2.2, answer: 3 };

function personWeights(
  message: Message,
  pieces: string[][],
  { age, turnsAgo, isBeforeCoding }: MessagePosition,
): number[] {
  const saysNothing = !message.about && !message.paste && (isBare(message.text) || /^\/\S+$/.test(message.text));
  // "Option 1 is out" means nothing without option 1.
  const dangles = !message.about && pieces.length === 1 && /\boption [1-9a-e]\b/i.test(message.text);
  const length = pieces.length === 1 && !isQuestion(message.text) ? 1.35 : pieces.length > 6 ? 0.85 : 1;
  // What the person said stays true for long.
  const factor = VIA_WORTH[message.via ?? 'prompt'] * length * (dangles ? 0.2 : 1) * (1 + 0.2 * 0.97 ** age);
  const isSpent = (text: string): boolean =>
    turnsAgo > 0 && (isSpentOrder(text) || (isBeforeCoding && HOLDS_OFF.test(text)));
  return pieces.map((sentences) => {
    const text = joinSentences(sentences);
    const worth = Math.max(...sentences.map(personWorth));
    // In a longer message, a few plain words are mostly a reaction to what came before.
    const body = pieces.length > 1 && worth <= 1.3 ? Math.min(1, weightedLength(text) / 130) ** 0.75 : 1;
    return saysNothing || isSpent(text) ? 0 : factor * worth * body;
  });
}

function agentWeights(message: Message, pieces: string[][], { age, turnsAgo, closes }: MessagePosition): number[] {
  // What the agent said is soon overtaken.
  const recency = 0.85 + 0.35 * 0.97 ** age + (turnsAgo ? 0 : 0.9 * 0.92 ** age);
  const factor = recency * Math.min(1.1, 1.45 * pieces.length ** -0.25);
  // The items of a list that ends in a question are options, not choices.
  const fragment = closes && isQuestion(message.text) ? 0.45 : 0.65;
  return pieces.map((sentences, index) => {
    const text = joinSentences(sentences);
    const worth = factor * agentWorth(text) * (index === 0 ? 1.15 : 1) * (isFragment(text) && index ? fragment : 1);
    if (isUnquotable(text)) return 0;
    // A recent turn's outcome, and what it left open or ended on, need no finding to matter.
    const isOutcome = closes && turnsAgo < 4 && index === 0 && !isNarration(text) && weightedLength(text) > 20;
    const isOpenEnd =
      closes &&
      turnsAgo < 2 &&
      index > 0 &&
      (LEFT_OPEN.test(text) || INTENDS.test(text) || (index === pieces.length - 1 && !isFragment(text)));
    if (isOutcome || isOpenEnd)
      return Math.max(worth, (1 - 0.1 * turnsAgo) * (CHEERS.test(text) ? 0.5 : isOpenEnd ? 1.6 : 1));
    // In the turn that was cut short, an announcement of several steps is the only plan that there is.
    const isPlan = !turnsAgo && age < 20 && isNarration(text) && /, (?:and|then) |, [^,]+, /.test(text);
    return isPlan ? Math.max(worth, 0.98 ** age) : worth;
  });
}

/** How much a successor would want each piece of a message. */
export const weightsOf = (message: Message, pieces: string[][], place: MessagePosition): number[] =>
  (message.who === 'person' ? personWeights : agentWeights)(message, pieces, place);

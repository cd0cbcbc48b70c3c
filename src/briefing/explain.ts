import type { Ranked } from '../selection/choose.ts';
import { isTaken } from '../selection/choose.ts';
import { listFactors } from '../selection/features.ts';
import type { Quote } from '../selection/quote.ts';
import { quote } from '../text/plain.ts';

export interface Explanation {
  shown: boolean;
  why: string;
  turn: number;
  speaker: string;
  score: number;
  /** Each feature that applies, with the factor that it contributes to the score. */
  factors: Record<string, number>;
  text: string;
}

const REASONS = {
  chosen: 'its score earned the room',
  needed: 'another quote needs it',
  'no room': 'no room for it and for what it needs',
  'below the floor': 'its score is below the floor',
};
const REQUIRED = 'it says what the work is for';
const UNQUOTABLE = 'a heading, question, offered option or lead to code is never quoted for its own sake';

const rounded = (value: number): number => Number(value.toFixed(2));

/** Why each passage of the dialogue is in or out. */
export const explain = (ranked: Ranked<Quote>[]): Explanation[] =>
  ranked.map((each) => {
    const { message, features, passage, worth, isRequired } = each.candidate;
    const factors = [...listFactors(features), ['rarity', each.rarity] as const];
    return {
      shown: isTaken(each),
      why: isRequired && isTaken(each) ? REQUIRED : worth || isTaken(each) ? REASONS[each.verdict] : UNQUOTABLE,
      turn: message.turn,
      speaker: message.who,
      score: rounded(each.score),
      factors: Object.fromEntries(factors.map(([name, factor]) => [name, rounded(factor)])),
      text: passage.text,
    };
  });

export function renderExplanation(explanations: Explanation[]): string {
  const lines = explanations.map(({ shown, why, turn, speaker, score, factors, text }) => {
    const product = Object.entries(factors).map(([name, factor]) => `${name} ${factor}`);
    return `${shown ? 'in ' : 'out'} t${turn} ${speaker}: ${quote(text, 100)}\n    ${why}: ${score} = ${product.join(' × ')}`;
  });
  const fixed =
    'The latest request and reply, notes, tasks, checks, files and git are given whenever they fit. All else is ranked:';
  return ['# Why each line is in or out', fixed, ...lines].join('\n');
}

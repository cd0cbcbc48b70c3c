import { memo } from '../text/memo.ts';
import { isQuestion } from '../text/sentences.ts';
import { weightedLength } from '../text/words.ts';
import * as is from './signals.ts';

// Each thinning of a long dialogue ranks the survivors of the last one again.
const REMEMBERED = 3000;

const when = (pattern: is.Signal, text: string, factor: number): number => (pattern.test(text) ? factor : 1);
const straight = (text: string): string => text.replaceAll('’', "'");

/** An order that was for its moment, and would do harm or mislead if it were read as standing. */
export const isSpentOrder = (text: string): boolean =>
  is.ONCE.test(text) ||
  (is.HAZARD.test(text) && !/\balways\b/i.test(text) && !is.NEGATES.test(straight(text).replace(/--no-\w+/g, '')));

/** How likely a sentence of the person's is to matter later. */
export const personWorth = memo(REMEMBERED, (sentence): number => {
  const text = straight(sentence);
  const binding = Math.max(when(is.BINDS, text, 1.9), when(is.LIMITS, text, 1.3));
  const reasoned = when(is.EXPLAINS, text, 1.5) * when(is.CONTRASTS, text, 1.2);
  const lasting = Math.min(2.6, binding * reasoned * when(is.CHOOSES, text, 1.6) * when(is.FLAGS, text, 1.5));
  const passing = when(is.CHATS, text, 0.7) * when(is.ERRAND, text, 0.55) * (isQuestion(text) ? 0.55 : 1);
  return lasting * passing * when(is.SPECIFIC, text, 1.2);
});

export const isNarration = (text: string): boolean => is.ANNOUNCES.test(straight(text)) || /[:：]$/.test(text);

/** Out of its place, a question or a table row says nothing, and a risky command reads as advice. */
export const isUnquotable = (text: string): boolean => is.HAZARD.test(text) || isQuestion(text) || text.startsWith('|');

/** How likely a sentence of the agent's is to hold a choice, a finding or a dead end. */
export const agentWorth = memo(REMEMBERED, (sentence): number => {
  const text = straight(sentence);
  const finding =
    when(is.CHOOSES, text.replace(/\bactually\b/gi, ''), 1.9) *
    when(is.FAILED, text, 2.2) *
    when(is.EXPLAINS, text, 1.5);
  if (isUnquotable(text) || (isNarration(text) && (finding === 1 || (text.endsWith(':') && finding < 2)))) return 0;
  const routine =
    (isNarration(text) ? 0.7 : 1) *
    when(is.CHEERS, text, 0.4) *
    when(is.REPORTS, text, 0.7) *
    (finding > 1 ? when(is.OWNS, text, 1.2) : 1);
  // A choice takes a long sentence, which often says what the other way would have cost.
  const weighed = is.EXPLAINS.test(text) ? when(is.SUPPOSES, text, 1.6) : 1;
  const body =
    weighed * Math.min(1, weightedLength(text) / 70) * Math.max(1, Math.min(2, weightedLength(text) / 100)) ** 0.25;
  return 0.55 * Math.min(3.6, finding * when(is.NEGATES, text, 1.25)) * routine * body * when(is.SPECIFIC, text, 1.15);
});

/** How much a line of a pasted text or a plan says about the work to do. */
export function documentWorth(sentence: string): number {
  const isHeading = /^\d+[.)] \S/.test(sentence) && sentence.length < 90;
  const isCode = /[{};]$|^[+/{}"]|^[-\w.]+\(.*\)/.test(sentence);
  return (
    (isHeading ? 3 : 1) *
    (isCode ? 0.3 : 1) *
    Math.max(when(is.BINDS, sentence, 1.5), when(is.LIMITS, sentence, 1.5)) *
    when(/error|fail|missing|\(\d+\)$/i, sentence, 1.6)
  );
}

import type { Decision } from '../facts/decision.ts';
import { coverage, isSimilar } from '../text/overlap.ts';
import { contains, contentWords } from '../text/words.ts';

/** Whether a decision's text has a query's words. */
export const answersQuery = (text: string, query: string): boolean =>
  contains(text, query) || (contentWords(query).length > 0 && coverage(query, text) === 1);

const includes = (whole: string, part: string): boolean => contentWords(part).length > 2 && coverage(part, whole) === 1;

/** The latest decision that says nearly the same. It is only pointed out: the person decides whether one replaces the other. */
export const findNearTwin = (decisions: Decision[], text: string): Decision | undefined =>
  decisions.findLast(
    ({ decision }) => isSimilar(decision, text, 0.6) || includes(decision, text) || includes(text, decision),
  );

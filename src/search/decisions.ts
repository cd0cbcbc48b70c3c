import type { Decision } from '../facts/decision.ts';
import { coverage, isSimilar } from '../text/overlap.ts';
import { contains, contentWords } from '../text/words.ts';
import { parseQuery, shareIn } from './query.ts';

/** Tells which texts have a query's phrase, or all its words as `recall` reads them. */
export function matchQuery(query: string): (text: string) => boolean {
  const sought = contentWords(query).length ? parseQuery(query) : [];
  return (text) => contains(text, query) || shareIn(sought, text) > 0.999;
}

const includes = (whole: string, part: string): boolean => contentWords(part).length > 2 && coverage(part, whole) === 1;

/** The latest decision that says nearly the same. It is only pointed out: the person decides whether one replaces the other. */
export const findNearTwin = (decisions: Decision[], text: string): Decision | undefined =>
  decisions.findLast(
    ({ decision }) => isSimilar(decision, text, 0.6) || includes(decision, text) || includes(text, decision),
  );

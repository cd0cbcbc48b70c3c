import { Failure } from '../errors.ts';
import { inline } from './plain.ts';
import { contains, normalize } from './words.ts';

/** The one item that `query` names: by an exact name, else by a part of one. Several matches are an error. */
export function findOne<T>(items: T[], query: string, namesOf: (item: T) => string[]): T | undefined {
  const literal = items.filter((item) => namesOf(item).includes(query));
  const exact = items.filter((item) => namesOf(item).some((name) => normalize(name) === normalize(query)));
  const byWords = items.filter((item) =>
    namesOf(item).some((name) => ` ${normalize(name)} `.includes(` ${normalize(query)} `)),
  );
  const partial = items.filter((item) => namesOf(item).some((name) => contains(name, query)));
  const matches = [literal, exact, byWords, partial].find((found) => found.length) ?? [];
  if (matches.length < 2) return matches[0];
  const choices = matches.slice(0, 10).map((item) => `\n  ${inline([...new Set(namesOf(item))].join('  '), 120)}`);
  throw new Failure(`"${inline(query, 80)}" matches ${matches.length} items. Name one of them:${choices.join('')}`);
}

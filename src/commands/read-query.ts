import { UsageError } from '../errors.ts';
import type { Sought } from '../search/query.ts';
import { parseQuery } from '../search/query.ts';

const LONGEST_QUERY = 1000;

export function readQuery(query: string): Sought[] {
  if (query.length > LONGEST_QUERY) throw new UsageError(`A query has at most ${LONGEST_QUERY} characters.`);
  const sought = parseQuery(query);
  if (!sought.length) throw new UsageError('The query has no word to search for.');
  return sought;
}

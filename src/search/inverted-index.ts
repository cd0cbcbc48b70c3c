import { shortHash } from '../text/words.ts';
import type { SearchEntry } from './entries.ts';
import type { Sought } from './query.ts';
import type { Filter } from './reach.ts';
import { looksEnglish, termsOf } from './terms.ts';

// An index is text that a search need not parse. Its first line is a table of the passages, in base64. Each further line
// has a term and the number of a passage for each time that it occurs. The terms are sorted, for a binary search.

/** What an index knows of each passage. It holds none of their text. `length` is in terms, and `key` is the text's. */
export type PassageTable = Record<
  'turn' | 'length' | 'deliberate' | 'english' | 'second' | 'branch' | 'key',
  Uint32Array
>;

/** For each time that a word occurs, the passage and how well the term there fits. */
export interface Occurrences {
  passages: number[];
  fits: number[];
}

const COLUMNS = 7;
const ZERO = '0'.charCodeAt(0);

function tableOf(cells: Uint32Array): PassageTable {
  const size = cells.length / COLUMNS;
  const column = (n: number): Uint32Array => cells.subarray(n * size, (n + 1) * size);
  const [turn, length, deliberate, english] = [column(0), column(1), column(2), column(3)];
  return { turn, length, deliberate, english, second: column(4), branch: column(5), key: column(6) };
}

export function readTable(index: string): PassageTable {
  const bytes = new Uint8Array(Buffer.from(index.slice(0, index.indexOf('\n')), 'base64'));
  return tableOf(new Uint32Array(bytes.buffer, 0, bytes.length >> 2));
}

const keyOf = (text: string): number => Number.parseInt(shortHash(text, 7), 36);

/** The passages come in the order of their turns. */
export function buildIndex(passages: SearchEntry[]): string {
  const cells = new Uint32Array(passages.length * COLUMNS);
  const table = tableOf(cells);
  const postings = new Map<string, number[]>();
  // By how many terms English leads, in what the person said and in the rest.
  const leads = { person: 0, rest: 0 };
  const judged = passages.map(({ text, turn = 0, deliberate, source, at, branch = '' }, i) => {
    // Labels such as "saved rule" can be searched for too.
    const terms = termsOf(source.startsWith('the ') ? text : `${text} ${source}`);
    for (const term of terms) if (!postings.get(term)?.push(i)) postings.set(term, [i]);
    table.turn[i] = turn;
    table.length[i] = terms.length;
    table.deliberate[i] = deliberate ? 1 : 0;
    table.second[i] = at / 1000;
    table.branch[i] = keyOf(branch);
    table.key[i] = keyOf(text);
    const speaker = deliberate ? 'person' : 'rest';
    const isCode = /command|edit/.test(source);
    const isEnglish = isCode || looksEnglish(terms);
    if (!isCode) leads[speaker] += isEnglish ? terms.length : -terms.length;
    return { isEnglish, speaker } as const;
  });
  // A heading or a list shows no language, so it has that of its speaker.
  table.english.set(judged.map(({ isEnglish, speaker }) => Number(isEnglish || leads[speaker] > 0)));
  const lines = [...postings.keys()].sort().map((term) => `${term} ${postings.get(term)?.join(' ')}\n`);
  return `${Buffer.from(cells.buffer).toString('base64')}\n${lines.join('')}`;
}

/** The offset of the first line whose term is not before this one. */
function seek(index: string, term: string, start: number): number {
  let low = start;
  let high = index.length;
  while (low < high) {
    const line = index.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1;
    if (index.slice(line, index.indexOf(' ', line)) < term) low = index.indexOf('\n', line) + 1;
    else high = line;
  }
  return low;
}

/** The numbers from a space to the line's end. Splitting the line would make a string of each. */
function numbersAt(index: string, gap: number): number[] {
  const numbers: number[] = [];
  for (let at = gap + 1, number = 0, end = index.indexOf('\n', gap); at <= end; at++) {
    const digit = index.charCodeAt(at) - ZERO;
    if (digit < 0) numbers.push(number);
    number = digit < 0 ? 0 : number * 10 + digit;
  }
  return numbers;
}

/** Each word's occurrences in the passages that pass a filter, whose times count to the second. */
export function findWords(index: string, table: PassageTable, sought: Sought[], filter: Filter): Occurrences[] {
  const start = index.indexOf('\n') + 1;
  const branch = filter.branch === undefined ? undefined : keyOf(filter.branch);
  const passes = (passage: number): boolean => {
    const at = (table.second[passage] ?? 0) * 1000;
    return at + 999 >= filter.since && at <= filter.until && (branch === undefined || branch === table.branch[passage]);
  };
  const isAllEnglish = !table.english.includes(0);
  return sought.map(({ ranges, fit }) => {
    const found: Occurrences = { passages: [], fits: [] };
    for (const [from, to] of ranges)
      for (let line = seek(index, from, start); line < index.length; line = index.indexOf('\n', line) + 1) {
        const gap = index.indexOf(' ', line);
        const term = index.slice(line, gap);
        if (term >= to) break;
        const inEnglish = fit(term, true);
        if (!inEnglish && isAllEnglish) continue;
        let inOther: number | undefined;
        for (const passage of numbersAt(index, gap)) {
          if (!table.english[passage]) inOther ??= fit(term, false);
          const value = table.english[passage] ? inEnglish : inOther;
          if (!value || !passes(passage)) continue;
          found.passages.push(passage);
          found.fits.push(value);
        }
      }
    return found;
  });
}

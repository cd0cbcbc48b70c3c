/** Stands wherever text was left out. */
export const GAP = '[…]';

const TABLE = /^[ \t]*\|.*\n[ \t]*\|[ :|-]+$(?:\n[ \t]*\|.*)*/gm;
/** Where a text may be cut, the best place first: after a line or a sentence, and else after a word. */
const BREAKS = [/\n|(?<!\d)[.!?]["”)]? |[。！？]/g, / /g];
/** The part of a cut text that its end gets. */
const END_SHARE = 0.4;

/** The offsets from `from` to `to` at which the text breaks best. */
function breaksIn(text: string, from: number, to: number): number[] {
  const stretch = text.slice(from, to);
  for (const pattern of BREAKS) {
    const found = Array.from(stretch.matchAll(pattern), (match) => from + match.index + match[0].length);
    if (found.length) return found;
  }
  return [];
}

/** Rows mean nothing without their header, and some of them would pass for all. So no cut falls inside a table. */
function tableAround(text: string, at: number): { start: number; end: number } | undefined {
  if (!text.includes('|')) return undefined;
  const tables = Array.from(text.matchAll(TABLE), ({ index, 0: table }) => ({
    start: index,
    end: index + table.length,
  }));
  return tables.find(({ start, end }) => start < at && at < end);
}

function head(text: string, length: number): string {
  const at = breaksIn(text, Math.ceil(length * 0.6), length + 1).at(-1) ?? length;
  return text
    .slice(0, tableAround(text, at)?.start ?? at)
    .replace(/[\ud800-\udbff]$/, '')
    .trimEnd()
    .replace(/\n#+ .*$/, '');
}

function tail(text: string, length: number): string {
  const from = text.length - length;
  const at = breaksIn(text, from - 1, from + Math.floor(length * 0.4))[0] ?? from;
  return text
    .slice(tableAround(text, at)?.end ?? at)
    .replace(/^[\udc00-\udfff]/, '')
    .trimStart();
}

/** The text if it fits `limit`. Else its start, and up to `end` characters of its end, with the cut marked. */
export function excerpt(text: string, limit: number, end = limit * END_SHARE): string {
  if (text.length <= limit) return text;
  const room = Math.max(0, Math.floor(limit) - GAP.length - 3);
  const last = end ? tail(text, Math.min(room, Math.floor(end))) : '';
  const first = head(text, room - last.length);
  // On one line, the start of one item would seem to go on with the end of another.
  const spansLines = last !== '' && text.slice(first.length, -last.length).includes('\n');
  const before = spansLines || first.endsWith('|') ? '\n' : ' ';
  const after = spansLines ? '\n' : ' ';
  return `${first}${before}${GAP}${after}${last}`.trim();
}

/** The stretch of a text that an excerpt of it left out. */
export function leftOutOf(text: string, quote: string): string {
  let [from, kept] = [0, 0];
  while (from < quote.length && text[from] === quote[from]) from++;
  while (kept < quote.length && text.at(-1 - kept) === quote.at(-1 - kept)) kept++;
  return text.slice(from, text.length - kept).trim();
}

/** The greatest length to which texts of these sizes can all be cut so that they fit `room`. */
export function commonLength(sizes: number[], room: number): number {
  let left = room;
  for (const [i, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - i));
    if (size > share) return share;
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}
